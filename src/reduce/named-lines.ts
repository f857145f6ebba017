import { isBlank, type Line } from './line.ts';
import { type Block, nameOf } from './log/blocks.ts';
import type { Rule } from './log/classify.ts';
import { blocksOfLog } from './log/plan-log.ts';
import { readLog } from './log/read-log.ts';
import type { Hints } from './plan.ts';
import type { Output } from './read-lines.ts';
import { planSections, repeatedLines } from './sections.ts';
import { endOfDiff, filesIn } from './shapes/diff.ts';
import { hitsIn } from './shapes/hits.ts';

function withHeadings(lines: readonly Line[]): Set<number> {
  const numbers = new Set<number>();
  for (const line of lines) {
    for (let at: Line | undefined = line; at && !numbers.has(at.number); at = at.parent) numbers.add(at.number);
  }
  return numbers;
}

/** The lines of a log that are noise or only repeat earlier ones. An answer has none. */
export function noiseLines(output: Output, hints: Hints, rules: readonly Rule[]): Set<number> {
  const { plans, lines } = planSections(output, hints, rules);
  // A frame or a message that an earlier failure had too still belongs to its own.
  const repeats = repeatedLines(plans).filter(({ role }) => !role);
  const noise = new Set([...plans.flatMap((plan) => [...(plan.noise?.() ?? [])]), ...repeats]);
  const kept = withHeadings(lines.filter((line) => !noise.has(line) && !isBlank(line)));
  return new Set([...noise].flatMap(({ number }) => (kept.has(number) ? [] : number)));
}

/** Every report of the failures with `name` in their names or, if there are none, anywhere in their reports. */
export function failureLines({ lines }: Output, name: string, hints: Hints, rules: readonly Rule[]): Set<number> {
  const failures = blocksOfLog(readLog(lines, hints, rules)).filter(({ kind }) => kind === 'failure');
  const wanted = name.toLowerCase().replace(/\s+/g, ' ').trim();
  const holding = (linesOf: (block: Block) => Line[]): Block[] =>
    failures.filter((block) => {
      const text = linesOf(block).map((line) => line.text);
      return text.join(' ').toLowerCase().replace(/\s+/g, ' ').includes(wanted);
    });
  const named = holding(nameOf);
  const found = named.length > 0 ? named : holding(({ body }) => body);
  return withHeadings(found.flatMap(({ leadIn, header, body }) => [...leadIn, header, ...body]));
}

/** The hunks or search hits of the files whose paths end in `path`, with the commits that they belong to. */
export function fileLines(output: Output, path: string, hints: Hints, rules: readonly Rule[]): Set<number> {
  const plain = (text: string): string => `/${text.replaceAll('\\', '/').replace(/^\.?\//, '')}`;
  const isWanted = (file: { path: string }): boolean => plain(file.path).endsWith(plain(path));
  const { lines } = planSections(output, hints, rules);
  const diffs: Line[][] = [];
  for (let at = 0; at < lines.length; at++) {
    const end = endOfDiff(lines, at);
    if (end > at) diffs.push(lines.slice(at, end));
    at = Math.max(at, end - 1);
  }
  const hunks = filesIn(diffs.flat())
    .filter(isWanted)
    .flatMap((file) => [...file.header, ...file.hunks.flat()]);
  const hits = hunks.length > 0 ? [] : hitsIn(lines, true).filter(isWanted);
  return withHeadings([...hunks, ...hits.flatMap(({ heading, line }) => (heading ? [heading, line] : [line]))]);
}
