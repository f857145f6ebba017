import { join, resolve } from 'node:path';
import { userHome } from '../../config/home.ts';
import { projectAt } from '../../config/project.ts';

export function codexFolder(env: NodeJS.ProcessEnv): string {
  return resolve(env.CODEX_HOME || join(userHome(env), '.codex'));
}

export function userHooksFile(env: NodeJS.ProcessEnv): string {
  return join(codexFolder(env), 'hooks.json');
}

export function hookFiles(env: NodeJS.ProcessEnv, cwd: string): string[] {
  const inProject = [projectAt(cwd).root, cwd].map((folder) => join(folder, '.codex', 'hooks.json'));
  return [...new Set([userHooksFile(env), ...inProject])];
}
