// An MCP server whose tools answer with a log, of about 80 KB unless they are asked for another number of lines.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';
import { noisyLog } from '../../support/claude-code.js';

const server = new McpServer({ name: 'bulk', version: '1.0.0' });
const inputSchema = { lines: z.number().default(1800) };
const answer = ({ lines }) => ({ content: [{ type: 'text', text: noisyLog(lines) }] });
server.registerTool('dump', { inputSchema }, answer);
server.registerTool('roomy', { inputSchema, _meta: { 'anthropic/maxResultSizeChars': 200_000 } }, answer);
server.registerTool('structured', { inputSchema, outputSchema: { content: z.string() } }, (input) => ({
  ...answer(input),
  structuredContent: { content: noisyLog(input.lines) },
}));
await server.connect(new StdioServerTransport());
