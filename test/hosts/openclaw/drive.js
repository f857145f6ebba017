import { delimiter, dirname } from 'node:path';
import { installClient } from '../support/client.js';
import { playIsolated } from '../support/isolate.js';
import { node24 } from '../support/node-24.js';
import { PROJECT } from '../support/project.js';

export const exec = (name, command, more) => ({ name, tool: 'exec', input: { command, ...more } });
export const read = (name, path, more) => ({ name, tool: 'read', input: { path, ...more } });
export const viaToolCall = (name, id, args) => ({ name, tool: 'tool_call', input: { id, args } });

/** Plays a scenario (see player.js) in the pinned OpenClaw. */
export async function drive(scenario) {
  const node = await node24();
  const env = { PATH: dirname(node) + delimiter + process.env.PATH };
  const modules = await installClient(new URL('.', import.meta.url), { env });
  return playIsolated(new URL('player.js', import.meta.url), { modules, files: PROJECT, ...scenario }, { node });
}
