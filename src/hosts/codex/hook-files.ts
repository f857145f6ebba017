import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'smol-toml';
import { userHome } from '../../config/home.ts';
import { projectAt } from '../../config/project.ts';
import { readUserText } from '../../config/user-file.ts';
import { type FiledHook, hooksIn, isRival, listedHooks, pluginHookFiles } from '../kit/command-hooks/listed.ts';

export function codexFolder(env: NodeJS.ProcessEnv): string {
  return resolve(env.CODEX_HOME || join(userHome(env), '.codex'));
}

export function userHooksFile(env: NodeJS.ProcessEnv): string {
  return join(codexFolder(env), 'hooks.json');
}

function hooksInToml(file: string): FiledHook[] {
  return existsSync(file) ? listedHooks(parse(readUserText(file))).map((hook) => ({ ...hook, file })) : [];
}

/** The other hooks that see a command's result: the user's, the project's and those of plugins. */
export function rivals(env: NodeJS.ProcessEnv, cwd: string): FiledHook[] {
  const folders = [
    ...new Set([codexFolder(env), ...[projectAt(cwd).root, cwd].map((folder) => join(folder, '.codex'))]),
  ];
  const files = [
    ...folders.map((folder) => join(folder, 'hooks.json')),
    ...pluginHookFiles(join(codexFolder(env), 'plugins', 'cache'), 3),
  ];
  const hooks = [...hooksIn(files), ...folders.flatMap((folder) => hooksInToml(join(folder, 'config.toml')))];
  return hooks.filter((hook) => isRival(hook, 'PostToolUse', ['Bash']));
}
