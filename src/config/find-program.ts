import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { expandHome } from './home.ts';

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Finds a program without starting a process. Relative paths are skipped: they would lead into the repository. */
export function findProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const named = expandHome(name, env);
  const folders = (env.PATH ?? '').split(delimiter);
  const paths = /[\\/]/.test(named) ? [named] : folders.map((folder) => join(folder, named));
  const endings = process.platform === 'win32' ? ['.exe', ''] : [''];
  return paths
    .flatMap((path) => endings.map((ending) => path + ending))
    .find((path) => isAbsolute(path) && isProgram(path));
}
