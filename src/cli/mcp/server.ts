import type { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { version } from '../../../package.json';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { budget, savings } from './tools/analytics.ts';
import { type ReachOf, search, show } from './tools/artifacts.ts';
import { context, memoryDelete, memoryGet, memoryList, memorySave } from './tools/memory.ts';

/** Serves until `input` ends, in whichever revision of the protocol the client opens with. */
export async function serve(
  input: Readable,
  output: Writable,
  openRuntime: () => Promise<SessionRuntime>,
  reachOf: ReachOf,
): Promise<void> {
  const memory = [context, memoryDelete, memoryGet, memoryList, memorySave];
  const tools = [budget, savings, search(reachOf), show(reachOf), ...memory];
  const openServer = (): McpServer => {
    const server = new McpServer({ name: 'spillway', version }, { capabilities: { tools: { listChanged: false } } });
    for (const register of tools) register(server, openRuntime);
    return server;
  };
  serveStdio(openServer, {
    transport: new StdioServerTransport(input, output),
  });
  await finished(input, { writable: false });
}
