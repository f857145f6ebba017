import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { readUserText } from '../../../config/user-file.ts';
import type { SetupContext } from '../../../core/host.ts';
import { shellQuoted } from '../../../core/shell-quote.ts';
import { asFields, asList, type Fields } from '../../../sessions/fields.ts';

/** One hook of ours. `options` are the host's own fields beside the command, such as its timeout. */
export interface WantedHook {
  event: string;
  matcher?: string;
  options: Record<string, unknown>;
}

/** What set-up needs to know of a host whose hooks are commands listed in a JSON file. */
export interface HookedHost {
  /** The name of its program, and of its folder here. */
  name: string;
  file(env: NodeJS.ProcessEnv): string;
  allowsComments: boolean;
  /** Set where not even `execRewriteUnchecked` leads to a rewrite. */
  neverRewrites?: boolean;
  hooks: readonly WantedHook[];
  /** What the user must know or do before the hooks run. */
  activation: string;
}

export function hookCommand({ name }: HookedHost, { pluginRoot }: SetupContext): string {
  const script = join(pluginRoot, 'dist', 'hook.cjs');
  if (process.platform === 'win32') return `node "${script}" ${name}`;
  // Gemini CLI takes the shell's "node: not found" for a refusal, and blocks the prompt or hides the result.
  return `node ${shellQuoted(script)} ${name} 2>/dev/null || true`;
}

/** The path that `hookCommand` put in a command. */
export function scriptIn(command: string): string | undefined {
  return /^node ["']?(.+hook\.cjs)/.exec(command)?.[1]?.replaceAll(`'\\''`, "'");
}

/** One command under `hooks.<event>[group].hooks[index]`. Copilot CLI also lists one in the place of a group. */
export interface ListedHook {
  event: string;
  group: number;
  index: number;
  /** Whether it is the only command in its group. */
  alone: boolean;
  matcher?: string;
  command: string;
  /** The host does not wait for it, so it can change nothing. */
  isAsync: boolean;
}

export const fieldOf = (value: unknown, name: string): unknown => Object(value)[name];

/** Whatever can be read of a host's settings file. `doctor` is what reports a broken one. */
export function settingsIn(file: string): Fields {
  try {
    return existsSync(file) ? asFields(parse(readUserText(file))) : {};
  } catch {
    return {};
  }
}

/** The fields in which hosts say what a hook runs. */
const COMMAND_FIELDS = ['command', 'bash', 'powershell', 'exec', 'url'];

const commandOf = (hook: unknown): unknown => COMMAND_FIELDS.map((name) => fieldOf(hook, name)).find(Boolean);

export function listedHooks(settings: unknown): ListedHook[] {
  return Object.entries(Object(fieldOf(settings, 'hooks'))).flatMap(([event, groups]) =>
    asList(groups).flatMap((entry, group) => {
      const matcher = fieldOf(entry, 'matcher');
      return (commandOf(entry) ? [entry] : asList(fieldOf(entry, 'hooks'))).map((hook, index, all) => ({
        event,
        group,
        index,
        alone: all.length === 1,
        matcher: typeof matcher === 'string' ? matcher : undefined,
        command: String(commandOf(hook) ?? ''),
        isAsync: fieldOf(hook, 'async') === true,
      }));
    }),
  );
}

export type FiledHook = ListedHook & { file: string };

export function hooksIn(files: readonly string[]): FiledHook[] {
  return files.flatMap((file) => listedHooks(settingsIn(file)).map((hook) => ({ ...hook, file })));
}

/** Where the plugins that lie `depth` folders down list their hooks. */
export function pluginHookFiles(folder: string, depth: number): string[] {
  if (depth === 0) return [join(folder, 'hooks.json'), join(folder, 'hooks', 'hooks.json')];
  const isFolder = statSync(folder, { throwIfNoEntry: false })?.isDirectory();
  return (isFolder ? readdirSync(folder) : []).flatMap((name) => pluginHookFiles(join(folder, name), depth - 1));
}

/** Other tools have a `dist/hook.cjs` too, so it counts only when it is given a host's name. */
export function isOurs({ command }: ListedHook): boolean {
  return /(?:dist[\\/]hook\.cjs["']?|spillway hook) (?:claude-code|codex|copilot|gemini)(?![\w-])/.test(command);
}

/** Whether a hook of ours that should hear every tool is listed for some only. */
export function hearsTooLittle({ alone, matcher }: ListedHook, wanted: string | undefined): boolean {
  return alone && matcher !== undefined && wanted === undefined;
}

/** A repository's pattern is not ours to run, so anything but a plain list of names is taken to match. */
function mayMatch({ matcher = '' }: ListedHook, toolName: string): boolean {
  const names = /^\^?\(?([\w|]+)\)?\$?$/.exec(matcher)?.[1]?.split('|') ?? [''];
  return names.some((name) => toolName.includes(name));
}

/** Whether a hook is another tool's and sees the same results as ours, so that a replacement would undo its answer. */
export function isRival(hook: ListedHook, event: string, toolNames: readonly string[]): boolean {
  return hook.event === event && !isOurs(hook) && toolNames.some((name) => mayMatch(hook, name));
}
