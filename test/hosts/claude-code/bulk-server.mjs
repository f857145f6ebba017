// An MCP server whose one tool answers with about 80 KB.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { noisyLog } from '../../support/claude-code.js';

const server = new McpServer({ name: 'bulk', version: '1.0.0' });
server.registerTool('dump', {}, () => ({ content: [{ type: 'text', text: noisyLog(1800) }] }));
await server.connect(new StdioServerTransport());
