import type { ToolResult } from '../core/events.ts';
import { simpleCommands } from '../shell/commands.ts';
import { parseLine, type SimpleCommand } from '../shell/parse.ts';
import { isOwnTool, namesUs } from './store-names.ts';

/** What the ledger calls a read of our store. Only `fetch-back` says that a preview or a stub was not enough. */
export type OwnRead = 'fetch-back' | 'memory' | 'checkpoint';

const READING_COMMANDS: Record<string, OwnRead> = {
  show: 'fetch-back',
  search: 'fetch-back',
  context: 'memory',
  'memory get': 'memory',
  'skill run': 'memory',
  'compress show': 'memory',
  'checkpoint show': 'checkpoint',
  'checkpoint rehydrate': 'checkpoint',
};

const OUR_PROGRAM =
  /(?:^|[\\/])(?:spillway(?:\.cmd|\.ps1|@[\w.]+)?|(?:hooks|plugin|spillway(?:[\\/][\w.-]+)?)[\\/]dist[\\/]cli\.cjs)$/;
const LAUNCHER = /(?:^|[\\/])(?:node|npx|pnpx|bunx|env|command|exec|time|timeout|xargs)(?:\.exe)?$|^-|^\d+s?$|^\w+=/;
const DEFAULT_ARTIFACTS = /(?:\.spillway|SPILLWAY_HOME\}?)[\\/]artifacts/;

function ownArguments(words: readonly string[]): string[] | undefined {
  const program = words.findIndex((word) => OUR_PROGRAM.test(word) || !LAUNCHER.test(word));
  return OUR_PROGRAM.test(words[program] ?? '') ? words.slice(program + 1) : undefined;
}

/** The arguments of each call of our CLI in a command line. */
export function ownCalls(command: string): string[][] {
  return simpleCommands(command).flatMap((words) => {
    const args = ownArguments(words);
    return args ? [args] : [];
  });
}

function readBy([first = '', second]: readonly string[]): OwnRead | undefined {
  const name = [first, `${first} ${second}`].find((each) => Object.hasOwn(READING_COMMANDS, each));
  return name === undefined ? undefined : READING_COMMANDS[name];
}

/** What a call reads through one of our tools, or through our CLI. */
export function ownCommandRead(toolName: string, command: string): OwnRead | undefined {
  if (isOwnTool(toolName)) return /(?:show|search|fetch)$/.test(toolName) ? 'fetch-back' : 'memory';
  return namesUs(command) ? ownCalls(command).map(readBy).find(Boolean) : undefined;
}

/** Whether all of a call's result is in our store already, as it ran nothing else. */
export function onlyReadsStore(toolName: string, command: string): boolean {
  const isRead = (words: string[]): boolean => readBy(ownArguments(words) ?? []) !== undefined;
  return isOwnTool(toolName) || (namesUs(command) && simpleCommands(command).every(isRead));
}

/** Whether a call reads our store: through one of our tools, our CLI, or any tool aimed at an artifact's file. */
export function ownRead(
  { tool, toolName, subject }: Pick<ToolResult, 'tool' | 'toolName' | 'subject'>,
  artifactsFolder: string,
): OwnRead | undefined {
  const namesFile = subject.includes(artifactsFolder) || DEFAULT_ARTIFACTS.test(subject);
  return ownCommandRead(toolName, tool === 'shell' ? subject : '') ?? (namesFile ? 'fetch-back' : undefined);
}

/** Nothing in it is expanded or redirected, so what is approved is exactly what runs, and it stays in the session. */
function isPlainFetch({ assignments, name, args, redirects }: SimpleCommand): boolean {
  return (
    name.value === 'spillway' &&
    readBy(args.map(({ value }) => value)) === 'fetch-back' &&
    assignments.length === 0 &&
    args.every(({ expands, value }) => !expands && !value.startsWith('--everywhere')) &&
    redirects.every(({ operator, target }) => operator + target === '2>&1')
  );
}

/**
 * For a line that calls `spillway show` or `spillway search`, gives the same line with a harmless `echo` in place of
 * each such call, for the host to judge. It is exactly `echo` when there is nothing else on the line.
 */
export function withoutOwnCalls(command: string): string | undefined {
  const line = parseLine(command);
  if (line.kind !== 'parsed') return undefined;
  const calls = line.pipelines.flatMap(({ stages: [first] }) => (first && isPlainFetch(first) ? [first] : []));
  const earlier = line.pipelines.filter(({ end }) => end <= (calls.at(-1)?.name.start ?? 0));
  // Anything else could change which program runs, or unset the variable that tells it the session.
  const isHarmless = (first?: SimpleCommand): boolean =>
    first !== undefined && (calls.includes(first) || ['cd', 'echo'].includes(first.name.value));
  if (calls.length === 0 || !earlier.every(({ stages }) => isHarmless(stages[0]))) return undefined;
  const rest = calls.reduceRight(
    (text, { name, args }) => `${text.slice(0, name.start)}echo${text.slice(args.at(-1)?.end)}`,
    command,
  );
  return rest.trim().replace(/^echo +2>&1$/, 'echo');
}

const TAKES_VALUE = /^(?:--(?:lines|column|grep|context|failure|file|path)|-C)$/;
const ID_OR_FLAG = /^(?:[a-z0-9, ]+$|-(?!-run))/i;

/** The ids that a line's calls of `spillway show` name, or undefined if it may read any, as a search does. */
export function idsShownBy(command: string): string | undefined {
  const calls = ownCalls(command).filter((words) => readBy(words) === 'fetch-back');
  const given = calls.flatMap((words) => words.slice(1).filter((_, at) => !TAKES_VALUE.test(words[at] ?? '')));
  const isById = calls.every(([name]) => name === 'show') && given.every((word) => ID_OR_FLAG.test(word));
  return isById ? given.join() : undefined;
}
