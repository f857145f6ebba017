import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { projectAt } from '../../config/project.ts';
import type { Runtime } from '../../config/runtime.ts';
import { projectName, type Request } from './request.ts';

/**
 * The requests of the project that a user named: by the name that reports give it, by a folder in it, or by the end of
 * its name, which several projects may share.
 */
export function inProject(requests: readonly Request[], wanted: string, { cwd }: Pick<Runtime, 'cwd'>): Request[] {
  const normal = (name: string): string => projectName(name.normalize()).toLowerCase();
  const names = [...new Set(requests.map(({ project }) => project))];
  const folder = resolve(cwd, wanted);
  const isPath = /^\.\.?$|[\\/]/.test(wanted) && existsSync(folder);
  const exact = [wanted, folder, ...(isPath ? [projectAt(folder).root] : [])].map(normal);
  const named = names.filter((name) => exact.includes(normal(name)));
  const ending = `-${normal(wanted.replace(/[\\/]+$/, ''))}`;
  const chosen = new Set(named.length > 0 || isPath ? named : names.filter((name) => normal(name).endsWith(ending)));
  return requests.filter(({ project }) => chosen.has(project));
}
