import type { Definition } from 'clipanion';
import { closest, distance } from 'fastest-levenshtein';
import { clipped } from '../core/lines.ts';
import { wordsOf } from './overview.ts';

/** Words that people try, and the way to do what they mean. */
const WAYS: readonly [words: RegExp, way: string][] = [
  [/^(?:off|disable|stop|pause)$/, 'To turn Spillway off: spillway settings set enabled false'],
  [/^(?:on|enable|start|resume)$/, 'To turn Spillway on: spillway settings set enabled true'],
  [
    /^(?:config|configure|configuration|options|prefs|set|unset|settings (?:get|list|show|edit|reset))$/,
    'To see the settings: spillway settings. To change one: spillway settings set NAME VALUE',
  ],
  [/^(?:check|health|info|debug)$/, 'To see whether Spillway is working: spillway doctor'],
  [/^(?:savings|saved|gain)$/, 'To see what Spillway has saved: spillway stats'],
  [/^(?:cost|costs|spend|daily)$/, 'To see what your sessions cost: spillway usage daily'],
  [/^(?:setup|add)$/, 'To add Spillway to your coding agents: spillway install'],
  [/^remove$/, 'To take Spillway out of your coding agents: spillway uninstall'],
  [/^(?:cat|get|read|view|open|fetch)$/, 'To get a stored output back: spillway show ID'],
  [/^(?:ls|logs|history|artifacts)$/, 'To list the stored outputs: spillway list'],
  [/^(?:find|grep)$/, 'To search the stored outputs: spillway search WORDS'],
  [/^(?:clean|clear|gc|purge)$/, 'To remove old outputs: spillway prune'],
  [/^remember$/, 'To keep a fact for related prompts: spillway memory save'],
  [/^version$/, 'To see the version: spillway --version'],
];

/** A slip changes about one letter in three; two letters swapped count as two. */
function isSlip(typed: string, real: string): boolean {
  return real.startsWith(typed) || distance(typed, real) <= Math.max(typed.length > 3 ? 2 : 1, typed.length / 3);
}

/** Says what to type instead, or gives undefined when the command is real and only its arguments are wrong. */
export function unknownCommand(args: readonly string[], commands: readonly Definition[]): string | undefined {
  const paths = commands.map(wordsOf);
  const family = paths.filter(([first]) => first === args[0]);
  const depth = family.length > 0 ? 1 : 0;
  const names = [...new Set((depth ? family : paths).flatMap((words) => words[depth] ?? []))];
  const word = args[depth] ?? '';
  const isFlagOfHead = word.startsWith('-') && family.some((words) => words.length === 1);
  if (names.length === 0 || names.includes(word) || isFlagOfHead) return undefined;

  const before = depth ? `${args[0]} ` : '';
  const unknown = `There is no command "${clipped(before + word, 60)}".`;
  const typed = clipped(word, 60).toLowerCase();
  const way = WAYS.find(([words]) => words.test(before + typed))?.[1];
  if (way) return `${unknown} ${way}`;
  const nearest = closest(typed, names);
  if (isSlip(typed, nearest)) return `${unknown} Did you mean "spillway ${before}${nearest}"? See: spillway --help`;
  return `${unknown} ${depth ? `spillway ${before}has: ${names.join(', ')}` : 'See: spillway --help'}`;
}
