import { join } from 'node:path';
import { asList } from '../../sessions/fields.ts';
import { type FiledHook, fieldOf, hooksIn, isOurs, type ListedHook, settingsIn } from '../kit/command-hooks/listed.ts';
import { HOST_SPILL_CHARS } from './host-view.ts';
import { configFolder, settingsFiles } from './settings-files.ts';

/** One setting's value in each file, weakest first. */
function valuesOf(name: string, env: NodeJS.ProcessEnv, projectRoot: string): unknown[] {
  return settingsFiles(env, projectRoot).map((file) => settingsIn(file)[name]);
}

/** How much of a command's output the client sends whole. A user can raise it with `bashOutputMaxChars`. */
export function shellOutputLimit(env: NodeJS.ProcessEnv, projectRoot: string): number {
  const limits = valuesOf('bashOutputMaxChars', env, projectRoot).filter((limit) => typeof limit === 'number');
  return limits.findLast(Boolean) ?? HOST_SPILL_CHARS.shell;
}

/** Those of the plugins that are switched on. */
function pluginHookFiles(env: NodeJS.ProcessEnv, projectRoot: string): string[] {
  const installed = settingsIn(join(configFolder(env), 'plugins', 'installed_plugins.json')).plugins;
  const switches = installed ? Object.assign({}, ...valuesOf('enabledPlugins', env, projectRoot)) : {};
  return Object.keys(switches)
    .filter((name) => switches[name] === true)
    .flatMap((name) => asList(fieldOf(installed, name)))
    .map((copy) => join(String(fieldOf(copy, 'installPath')), 'hooks', 'hooks.json'));
}

/** One command whose output goes to a file cannot answer the client at all. */
const isMute = (command: string): boolean =>
  /^[^;&|\n'"]*(?:'[^']*'[^;&|\n'"]*)*(?<![\d>'"])>>? *[^;&|\n>]+$/.test(command);

/** A repository's pattern is not ours to run, so anything but a plain list of names is taken to match. */
function matchesAny({ matcher }: ListedHook, tools: readonly string[]): boolean {
  return !matcher || !/^[\w|]+$/.test(matcher) || matcher.split('|').some((name) => tools.includes(name));
}

/** The hooks of the user's, or of another plugin, that may change what ours would change. */
export function otherHooks(event: string, tools: readonly string[], env: NodeJS.ProcessEnv, root: string): FiledHook[] {
  return hooksIn([...settingsFiles(env, root), ...pluginHookFiles(env, root)])
    .filter((hook) => hook.event === event && matchesAny(hook, tools))
    .filter((hook) => !hook.isAsync && !isMute(hook.command) && !isOurs(hook));
}
