import { join, resolve } from 'node:path';
import { userHome } from '../../config/home.ts';
import { projectAt } from '../../config/project.ts';
import { namesIn } from '../../store/files.ts';
import { type FiledHook, hooksIn, isRival, pluginHookFiles } from '../kit/command-hooks/listed.ts';

export function copilotFolder(env: NodeJS.ProcessEnv): string {
  return resolve(env.COPILOT_HOME || join(userHome(env), '.copilot'));
}

export function sessionsFolder(env: NodeJS.ProcessEnv): string {
  return join(copilotFolder(env), 'session-state');
}

const userHooksFolder = (env: NodeJS.ProcessEnv): string => join(copilotFolder(env), 'hooks');

const jsonFilesIn = (folder: string): string[] =>
  namesIn(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => join(folder, name));

export function ownHooksFile(env: NodeJS.ProcessEnv): string {
  return join(userHooksFolder(env), 'spillway.json');
}

/** The user's and the project's files that can list hooks. The client takes a project's hooks for Claude Code too. */
export function hookFiles(env: NodeJS.ProcessEnv, cwd: string): string[] {
  const inProject = [projectAt(cwd).root, cwd].flatMap((folder) => [
    ...jsonFilesIn(join(folder, '.github', 'hooks')),
    ...['.github/copilot', '.claude'].flatMap((settings) =>
      ['settings.json', 'settings.local.json'].map((name) => join(folder, settings, name)),
    ),
  ]);
  const ofUser = ['settings.json', 'config.json'].map((name) => join(copilotFolder(env), name));
  return [...new Set([...jsonFilesIn(userHooksFolder(env)), ...ofUser, ...inProject])];
}

/** The other hooks that see these tools' results. The client takes Claude Code's names for an event and a tool too. */
export function rivals(env: NodeJS.ProcessEnv, cwd: string, tools: readonly string[]): FiledHook[] {
  const names = tools.flatMap((tool) => [tool, tool === 'view' ? 'Read' : 'Bash']);
  const hooks = hooksIn([...hookFiles(env, cwd), ...pluginHookFiles(join(copilotFolder(env), 'installed-plugins'), 2)]);
  return hooks.filter((hook) => isRival(hook, 'postToolUse', names) || isRival(hook, 'PostToolUse', names));
}
