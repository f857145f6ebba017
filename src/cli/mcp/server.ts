import { PassThrough, type Readable, type Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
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
  const openServer = (): McpServer => {
    const server = new McpServer({ name: 'spillway', version }, { capabilities: { tools: { listChanged: false } } });
    for (const register of TOOLS) register(server, openRuntime);
    return server;
  };
  // The transport drops the calls in hand when its input ends, so it is not shown the end.
  serveStdio(openServer, {
    transport: new StdioServerTransport(input.pipe(new PassThrough(), { end: false }), output),
  });
  await finished(input, { writable: false });
}
