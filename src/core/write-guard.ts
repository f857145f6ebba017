import { fingerprint } from './fingerprint.ts';
import { MARKER_START, markersIn } from './marker.ts';

// A model that has seen our masks, previews and stubs may take them for the real text, and write them over it.

export interface Challenge {
  /** The same for a repeat of the same call. Whoever asks lets a key through that it has challenged before. */
  key: string;
  /** For the model. */
  reason: string;
}

/** A mask, and the untagged mask in what 0.1.0 stored, where it stands as a secret's value. */
const MASK = /\[masked#[0-9a-f]{8}\]|\[masked\](?<=(?:pass|secret|token|key)\w{0,20}["']? ?[:=] ?["']?.{8})/gi;
/** The hosts' own tools that only look or keep a list, and ours for fetching. Any other may pass its input on. */
const LOOKING_TOOL =
  /^(?:read(?:_file)?|view|grep(?:_search)?|rg|glob|find|ls|todowrite)$|spillway[_.-](?:.*_)?(?:fetch|show|search)$/i;
const COMMAND_FIELD = /^(?:command|cmd)$/;
const PATH_FIELD = /^(?:file_?|notebook_)?path$/i;
/** What an edit takes out. It excuses nothing in the new text, as opencode and Gemini CLI match it loosely. */
const REPLACED_FIELD = /^old_?(?:string|str|text)$/i;
const QUOTED = /'[^']*'|"[^"]*"/g;
const HARMLESS_REDIRECT = /\d?>(?:&\d|\s*\/dev\/null)/g;
const LOOKS_ONLY = /^\s*(?:$|(?:[ef]?grep|rg|git grep|spillway (?:show|search)|head|tail|wc|cd|Select-String)\s)/;
const READS_STORE = /(?:spillway(?:\.cmd|@[\w.]+)?|cli\.cjs)["']? +show |artifacts[\\/][a-z0-9]{8}\.json/;
const INTO_FILE = /(?<!2)>|\|\s*(?:sudo )?(?:tee|sponge|dd|patch|git apply|(?:Set|Add)-Content|Out-File)\b/i;
const REPEAT = 'repeat this call unchanged and it will go through';

/** Each string of an input, with the name of its field. A patch gives what it adds and its files. */
function stringsIn(value: unknown, field = ''): [field: string, text: string][] {
  if (typeof value !== 'string') {
    const entries = typeof value === 'object' && value !== null ? Object.entries(value) : [];
    return entries.flatMap(([name, each]) => stringsIn(each, Array.isArray(value) ? field : name));
  }
  if (!value.trimStart().startsWith('*** Begin Patch')) return [[field, value]];
  const lines = (start: RegExp): string => value.match(start)?.join('\n') ?? '';
  return Object.entries({ path: lines(/^\*\*\* .*/gm), added: lines(/^\+.*/gm) });
}

function standInOf(text: string): string | undefined {
  return text.match(MASK)?.[0] ?? markersIn(text).map(({ id }) => `${MARKER_START}${id}: …]`)[0];
}

/** A command line in which every `>`, `|`, `;` and `&` that is left is the shell's own and may matter. */
function bareSyntax(command: string): string {
  return command.replace(QUOTED, (quoted) => quoted.replace(/[<>|;&\n]/g, '_')).replace(HARMLESS_REDIRECT, '');
}

/** Looking for a stand-in, as in `grep -rF '[masked#…]' .`, writes nothing. Any other command might. */
function onlySearches(command: string): boolean {
  const bare = bareSyntax(command);
  return !/\$\(|[`<>]/.test(bare) && bare.split(/[|;&\n]/).every((stage) => LOOKS_ONLY.test(`${stage} `));
}

/** The shell empties the file before `show` runs, so `show` itself could only object too late. */
function writesStoredText(command: string): boolean {
  const bare = bareSyntax(command);
  const start = bare.search(READS_STORE);
  return start >= 0 && INTO_FILE.test(bare.slice(start));
}

function reasonFor(standIn: string | undefined): string {
  if (!standIn)
    return `Not done: stored text has masks in place of secrets, so it may not be what the file held. Restore the file another way, or look for "[masked" in the text first. If it has none, or the file is a scratch copy, ${REPEAT}.`;
  const advice = standIn.startsWith(MARKER_START)
    ? 'stand-in for text that it moved out of the context. Read the file again, or fetch the artifact, and use the real text'
    : 'mask for a secret, not the real value. Leave that line as it is in its file, or read just that line again to get the value';
  return `Not done: ${standIn} is Spillway's ${advice}. If you do mean these very characters, ${REPEAT}.`;
}

/** Why a call of any tool, on any host, should not run as it is. Hosts differ only in the names of the fields. */
export function challengeCall(tool: string, input: unknown): Challenge | undefined {
  const strings = LOOKING_TOOL.test(tool) ? [] : stringsIn(input);
  const textsOf = (name: RegExp): string[] => strings.flatMap(([field, text]) => (name.test(field) ? [text] : []));
  const command = textsOf(COMMAND_FIELD).join(' ');
  const carriers = strings
    .filter(([field, text]) => standInOf(text) && !REPLACED_FIELD.test(field) && !(command && field === 'description'))
    .flatMap(([field, text]) => (COMMAND_FIELD.test(field) && onlySearches(text) ? [] : [text]));
  if (carriers.length === 0 && !writesStoredText(command)) return undefined;
  const key = fingerprint([command, ...textsOf(PATH_FIELD), ...carriers].join('\n'));
  return { key, reason: reasonFor(standInOf(carriers[0] ?? '')) };
}
