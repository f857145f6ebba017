import { clipped } from '../core/lines.ts';
import { copiesOf } from '../reduce/line.ts';
import { classify, compileRule } from '../reduce/log/classify.ts';
import { readLines } from '../reduce/read-lines.ts';
import { ifInTime } from '../search/grep.ts';
import type { RuleEntry } from './output-rules.ts';
import { NO_ROLE, type OutputRule, patternsOf } from './output-schema.ts';

/** Far above what any sound pattern needs on a busy machine, and far below what backtracking takes. */
const PATTERN_DEADLINE_MS = 2000;
const HOSTILE_LINE_CHARS = 500;
const HOSTILE_UNITS = [' ', 'a', 'A', '1', '.', '-', '_', '/', ':', '\t', 'a ', 'a.', 'a/', '1:', 'a:1', '(', '"'];

/** Long runs of one unit that end in a mismatch, alone and after the words that a pattern itself asks for. */
function hostileLines(source: string): string[] {
  const words = source.replace(/\\[a-zA-Z]/g, ' ').match(/[A-Za-z][A-Za-z :]{0,30}/g) ?? [];
  const openings = ['', ...words.slice(0, 4)];
  const units = [...HOSTILE_UNITS, ...words.slice(0, 4)];
  return openings.flatMap((opening) =>
    units.map((unit) => `${`${opening}${unit.repeat(HOSTILE_LINE_CHARS)}`.slice(0, HOSTILE_LINE_CHARS)}\0`),
  );
}

function wrongExamples(rule: OutputRule): string[] {
  const compiled = compileRule('', rule, false);
  return Object.entries(rule.examples ?? {}).flatMap(([expected, examples]) =>
    examples.flatMap((example) => {
      const lines = copiesOf(readLines(example, [compiled]).lines);
      classify([lines], [compiled]);
      const found = lines[0]?.role ?? NO_ROLE;
      return found === expected ? [] : `the example "${clipped(example, 60)}" has the role ${found}, not ${expected}.`;
    }),
  );
}

function faultsOf(rule: OutputRule): string[] {
  let current = '';
  const wrong = ifInTime(PATTERN_DEADLINE_MS, () => {
    for (const source of patternsOf(rule)) {
      current = source;
      const pattern = new RegExp(source);
      for (const line of [...hostileLines(source), ...Object.values(rule.examples ?? {}).flat()]) pattern.test(line);
    }
    return wrongExamples(rule);
  });
  return wrong ?? [`"${clipped(current, 60)}" is too slow on long lines. Avoid a repeat inside a repeat.`];
}

/** What is wrong with a rule: its form, a pattern that backtracks without end, or examples that do not hold. */
export function checkRule(entry: RuleEntry): string[] {
  if (entry.state === 'invalid') return [entry.cause];
  return 'rule' in entry ? faultsOf(entry.rule).map((fault) => `${entry.path ?? entry.name}: ${fault}`) : [];
}
