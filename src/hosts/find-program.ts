import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Whether a host's program is on PATH. It is not started. */
export function isOnPath(program: string, env: NodeJS.ProcessEnv): boolean {
  const suffixes = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.some((folder) => suffixes.some((suffix) => existsSync(join(folder, program + suffix))));
}
