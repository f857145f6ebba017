import type { Definition } from 'clipanion';
import { groupedBy } from '../core/lists.ts';
import { GROUPS } from './command.ts';

/** A command's words after `spillway`. */
export function wordsOf({ path }: Definition): string[] {
  return path.split(' ').slice(1);
}

const sentence = (text: string | undefined): string => (text ?? '').replace(/\s+/g, ' ').trim();

/** What the commands under one word are for, where that word is no command itself. */
const FAMILIES: Record<string, string> = {
  checkpoint: 'See what is carried through a compaction',
  compress: 'Summarise a session or a project',
  memory: 'Keep facts for related prompts',
  rules: 'Check the rules that shape previews',
  session: 'Record messages to summarise',
  skill: 'Keep prompts with variables',
  usage: 'Show what your agents spent',
};

/** The handful that a newcomer needs, in the order in which they need them. */
const START_HERE = [
  ['demo', 'See it shorten a sample log, with no agent'],
  ['advise', 'What your sessions cost, and what to change'],
  ['install', 'Add it to your coding agents, then work as usual'],
  ['stats', 'What it has saved, net of its own costs'],
  ['usage why', 'Where the money went'],
  ['show ID', 'Get the whole of a shortened output back'],
  ['settings set NAME VALUE', 'Change a setting; `enabled false` turns it off'],
  ['doctor', 'Check that it is working'],
] as const;

/** A family such as `memory save`, `memory get` takes one line. */
function linesFor(commands: readonly Definition[]): string[] {
  return [...groupedBy(commands, (command) => wordsOf(command)[0] ?? '')].map(([name, family]) => {
    const head = family.find((command) => wordsOf(command).length === 1);
    const members = family.filter((command) => command !== head).map((command) => wordsOf(command)[1]);
    const about = head ? sentence(head.description) : FAMILIES[name];
    return `  ${name.padEnd(12)}${about}${members.length > 0 ? ` (${members.join(', ')})` : ''}`;
  });
}

export function overview(commands: readonly Definition[]): string {
  const byGroup = groupedBy(commands, ({ category }) => sentence(category));
  const groups = Object.keys(GROUPS).flatMap((group) => [group, ...linesFor(byGroup.get(group) ?? []), '']);
  return [
    'Spillway keeps what matters in a coding agent’s long tool output, and what a compaction drops within reach.',
    '',
    'Start here',
    ...START_HERE.map(([words, about]) => `  spillway ${words.padEnd(25)}${about}`),
    '',
    ...groups,
    'For flags and examples: spillway COMMAND --help',
  ].join('\n');
}

/** The commands under one word, such as `memory`, for when that word is not a command itself. */
export function familyOverview(name: string, commands: readonly Definition[]): string | undefined {
  const family = commands.filter((command) => wordsOf(command)[0] === name);
  if (family.length === 0 || family.some((command) => wordsOf(command).length === 1)) return undefined;
  const lines = family.map((command) => `  ${command.path.padEnd(28)}${sentence(command.description)}`);
  return [...lines, '', `For flags and examples: spillway ${name} COMMAND --help`].join('\n');
}
