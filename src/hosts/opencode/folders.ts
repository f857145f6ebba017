import { join, resolve } from 'node:path';
import { userHome } from '../../config/home.ts';

export function configFolder(env: NodeJS.ProcessEnv): string {
  return join(env.XDG_CONFIG_HOME || join(userHome(env), '.config'), 'opencode');
}

function dataFolder(env: NodeJS.ProcessEnv): string {
  return join(env.XDG_DATA_HOME || join(userHome(env), '.local', 'share'), 'opencode');
}

/** The database that the user named, or else the folder that holds opencode's own. */
export function sessionStore(env: NodeJS.ProcessEnv): string {
  return resolve(dataFolder(env), env.OPENCODE_DB ?? '');
}

/** Where opencode keeps full outputs. Every agent may read there unasked, and it deletes week-old `tool_*` files. */
export function toolOutputFolder(env: NodeJS.ProcessEnv): string {
  return join(dataFolder(env), 'tool-output');
}
