import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export function userHome(env: NodeJS.ProcessEnv): string {
  return env.HOME || homedir();
}

/** A path from a variable, which no shell may have expanded. */
export function expandHome(path: string, env: NodeJS.ProcessEnv): string {
  return path.replace(/^~(?=$|[\\/])/, () => userHome(env));
}

/** The folder that holds everything Spillway stores. A host's settings file does not expand `~`, so we do. */
export function spillwayHome(env: NodeJS.ProcessEnv): string {
  if (!env.SPILLWAY_HOME) return join(userHome(env), '.spillway');
  return resolve(expandHome(env.SPILLWAY_HOME, env));
}

export function isDisabled(env: NodeJS.ProcessEnv): boolean {
  return env.SPILLWAY_DISABLED === '1' || env.SPILLWAY_DISABLED === 'true';
}
