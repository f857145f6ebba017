import type { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { version } from '../../../package.json';
import type { SessionRuntime } from '../../sessions/reader.ts';
import type { McpTool } from './tool.ts';
import { budget, savings } from './tools/analytics.ts';
import { search, show } from './tools/artifacts.ts';
import { context, memoryDelete, memoryGet, memoryList, memorySave } from './tools/memory.ts';

const TOOLS: readonly McpTool[] = [
  budget,
  savings,
  search,
  show,
  context,
  memoryDelete,
  memoryGet,
  memoryList,
  memorySave,
];

/** Serves until `input` ends. Nothing else keeps the process alive, so it ends once the last call is answered. */
export async function serve(
  input: Readable,
  output: Writable,
  openRuntime: () => Promise<SessionRuntime>,
): Promise<void> {
  const server = new McpServer({ name: 'spillway', version });
  for (const register of TOOLS) register(server, openRuntime);
  await server.connect(new StdioServerTransport(input, output));
  await finished(input, { writable: false });
}
