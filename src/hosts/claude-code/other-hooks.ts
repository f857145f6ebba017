import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import * as z from 'zod/mini';
import { readUserText } from '../../config/user-file.ts';
import { HOST_SPILL_CHARS } from './host-view.ts';
import { configFolder, settingsFiles } from './settings-files.ts';

/** A hook of the user's, or of another plugin, that may change what ours would change. */
export interface OtherHook {
  file: string;
  matcher?: string;
  command: string;
}

const hooksFileSchema = () => {
  const hook = z.object({ type: z.string(), command: z.optional(z.string()), async: z.optional(z.boolean()) });
  const group = z.object({ matcher: z.catch(z.optional(z.string()), undefined), hooks: z.array(hook) });
  // One malformed entry must not hide the hooks beside it.
  const groups = z.catch(z.array(z.catch(group, { matcher: undefined, hooks: [] })), []);
  return z.object({
    hooks: z.optional(z.record(z.string(), groups)),
    enabledPlugins: z.optional(z.record(z.string(), z.unknown())),
  });
};

/** Takes whatever can be read of a file: to see a hook that the client skips only makes us more careful. */
function jsonIn(file: string): unknown {
  try {
    return existsSync(file) ? parse(readUserText(file)) : undefined;
  } catch {
    return undefined;
  }
}

function hooksFileAt(file: string): z.infer<ReturnType<typeof hooksFileSchema>> {
  const json = jsonIn(file);
  return (json !== undefined && z.safeParse(hooksFileSchema(), json).data) || {};
}

/** The plugins that are switched on, each as `name@marketplace`. */
export function enabledPlugins(env: NodeJS.ProcessEnv, projectRoot: string): string[] {
  const switches = Object.assign(
    {},
    ...settingsFiles(env, projectRoot).map((file) => hooksFileAt(file).enabledPlugins),
  );
  return Object.keys(switches).filter((name) => switches[name] === true);
}

/** How much of a command's output the client sends whole. A user can raise it with `bashOutputMaxChars`. */
export function shellOutputLimit(env: NodeJS.ProcessEnv, projectRoot: string): number {
  const schema = z.object({ bashOutputMaxChars: z.number() });
  const limits = settingsFiles(env, projectRoot).map(
    (file) => z.safeParse(schema, jsonIn(file)).data?.bashOutputMaxChars,
  );
  return limits.findLast(Boolean) ?? HOST_SPILL_CHARS.shell;
}

function pluginHookFiles(env: NodeJS.ProcessEnv, projectRoot: string): string[] {
  const json = jsonIn(join(configFolder(env), 'plugins', 'installed_plugins.json'));
  if (json === undefined) return [];
  const schema = z.object({ plugins: z.record(z.string(), z.array(z.object({ installPath: z.string() }))) });
  const installed = z.safeParse(schema, json).data?.plugins ?? {};
  return enabledPlugins(env, projectRoot)
    .flatMap((name) => installed[name] ?? [])
    .map(({ installPath }) => join(installPath, 'hooks', 'hooks.json'));
}

/** One command whose output goes to a file cannot answer the client at all. */
const isMute = (command: string): boolean =>
  /^[^;&|\n'"]*(?:'[^']*'[^;&|\n'"]*)*(?<![\d>'"])>>? *[^;&|\n>]+$/.test(command);
const isOurs = (command: string): boolean => /(?:hook\.cjs"?|spillway hook) claude-code/.test(command);

export function otherHooks(event: string, env: NodeJS.ProcessEnv, projectRoot: string): OtherHook[] {
  return [...settingsFiles(env, projectRoot), ...pluginHookFiles(env, projectRoot)].flatMap((file) =>
    (hooksFileAt(file).hooks?.[event] ?? []).flatMap(({ matcher, hooks }) =>
      hooks
        .filter(({ async, command = '' }) => !async && !isMute(command) && !isOurs(command))
        .map(({ type, command }) => ({ file, matcher, command: command ?? `a hook of type ${type}` })),
    ),
  );
}

export function matchesTool({ matcher }: OtherHook, toolName: string): boolean {
  // A repository's pattern is not ours to run, so anything but a plain list of names is taken to match.
  return !matcher || !/^[\w|]+$/.test(matcher) || matcher.split('|').includes(toolName);
}
