import { join, resolve } from 'node:path';
import { userHome } from '../../config/home.ts';
import { projectAt } from '../../config/project.ts';
import { type FiledHook, hooksIn, isRival } from '../kit/command-hooks/listed.ts';

export function codexFolder(env: NodeJS.ProcessEnv): string {
  return resolve(env.CODEX_HOME || join(userHome(env), '.codex'));
}

export function userHooksFile(env: NodeJS.ProcessEnv): string {
  return join(codexFolder(env), 'hooks.json');
}

/** The user's and the project's other hooks that see a command's result. */
export function rivals(env: NodeJS.ProcessEnv, cwd: string): FiledHook[] {
  const inProject = [projectAt(cwd).root, cwd].map((folder) => join(folder, '.codex', 'hooks.json'));
  return hooksIn([...new Set([userHooksFile(env), ...inProject])]).filter((hook) =>
    isRival(hook, 'PostToolUse', ['Bash']),
  );
}
