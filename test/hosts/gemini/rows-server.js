// An MCP server with one tool, whose result is long.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

const text = Array.from({ length: 900 }, (_, at) => `🚚🚚🚚 order ${at + 1} shipped 🚚🚚🚚`).join('\n');
const server = new McpServer({ name: 'shop', version: '1' });
server.registerTool('rows', { description: 'Lists orders' }, () => ({ content: [{ type: 'text', text }] }));
await server.connect(new StdioServerTransport());
