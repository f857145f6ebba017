import { join } from 'node:path';
import type { Runtime } from '../config/runtime.ts';
import { fileNameFor, projectFolder } from './layout.ts';

/** `project` is this project's namespace, or the one the settings name. `user` is seen from every project. */
export type Scope = 'project' | 'user';

/** The folder that holds the memories, skills and summaries of one scope. */
export function namespaceFolder({ home, project, settings }: Runtime, scope: Scope = 'project'): string {
  if (scope === 'user') return join(home, 'user');
  if (settings.namespace === 'auto') return projectFolder(home, project.key);
  return join(home, 'namespaces', fileNameFor(settings.namespace.normalize()));
}
