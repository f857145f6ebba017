import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { superproject } from '../config/project.ts';
import type { Runtime } from '../config/runtime.ts';
import { fileNameFor, projectFolder } from './layout.ts';
import { followMove } from './moved-project.ts';

/** `project` is this project's namespace, or the one the settings name. `user` is seen from every project. */
export type Scope = 'project' | 'user';

const SAVED_KINDS = ['memories', 'skills', 'summaries', 'messages'];

/** The folder of the whole project, which inside a submodule is that of the repository around it. */
export function wholeProjectFolder({ home, project }: Pick<Runtime, 'home' | 'project'>): string {
  const whole = superproject(project) ?? project;
  followMove(home, whole);
  return projectFolder(home, whole.key);
}

/** The folder that holds the memories, skills and summaries of one scope. */
export function namespaceFolder(runtime: Runtime, scope: Scope = 'project'): string {
  const { home, project, settings } = runtime;
  if (scope === 'user') return join(home, 'user');
  if (settings.namespace !== 'auto') return join(home, 'namespaces', fileNameFor(settings.namespace.normalize()));
  followMove(home, project);
  const [own, whole] = [projectFolder(home, project.key), wholeProjectFolder(runtime)];
  // Release 0.1.0 gave a submodule a store of its own, and one that has such a store keeps it.
  return own !== whole && SAVED_KINDS.some((kind) => existsSync(join(own, kind))) ? own : whole;
}

/** The same runtime as seen from the repository around a submodule, if that has another store. */
export function outerRuntime(runtime: Runtime): Runtime | undefined {
  const project = superproject(runtime.project);
  const outer = project && { ...runtime, project };
  return outer && namespaceFolder(outer) !== namespaceFolder(runtime) ? outer : undefined;
}
