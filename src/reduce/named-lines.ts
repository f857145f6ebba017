import { withHeadings } from './headings.ts';
import { isBlank, type Line } from './line.ts';
import { nameOf } from './log/blocks.ts';
import { blocksOfLog } from './log/plan-log.ts';
import { readLog } from './log/read-log.ts';
import type { Hints } from './plan.ts';
import { readLines } from './read-lines.ts';
import { planSections, repeatedLines } from './sections.ts';
import { diffLinesIn, filesIn } from './shapes/diff.ts';
import { hitsIn } from './shapes/hits.ts';

/** The lines of a log that are noise or only repeat earlier ones. An answer has none. */
export function noiseLines(output: string, hints: Hints): Set<number> {
  const { plans, lines } = planSections(output, hints);
  // A frame or a message that an earlier failure had too still belongs to its own.
  const repeats = repeatedLines(plans).filter(({ role }) => !role);
  const noise = new Set([...plans.flatMap((plan) => [...(plan.noise?.() ?? [])]), ...repeats]);
  const kept = withHeadings(lines.filter((line) => !noise.has(line) && !isBlank(line)));
  return new Set([...noise].flatMap(({ number }) => (kept.has(number) ? [] : number)));
}

/** Every report of the failures with `name` in their names or, if there are none, anywhere in their reports. */
export function failureLines(output: string, name: string, hints: Hints): Set<number> {
  const log = readLog(readLines(output, hints.rules).lines, hints);
  const failures = blocksOfLog(log).filter(({ kind }) => kind === 'failure');
  const plain = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ').trim();
  const holdsName = (lines: Line[]): boolean => plain(lines.map(({ text }) => text).join(' ')).includes(plain(name));
  const named = failures.filter((block) => holdsName(nameOf(block)));
  const found = named.length > 0 ? named : failures.filter(({ body }) => holdsName(body));
  return withHeadings(found.flatMap(({ leadIn, header, body }) => [...leadIn, header, ...body]));
}

/** The hunks or search hits of the files whose paths end in `path`, with the commits that they belong to. */
export function fileLines(output: string, path: string, hints: Hints): Set<number> {
  const plain = (text: string): string => `/${text.replaceAll('\\', '/').replace(/^\.?\//, '')}`;
  const isWanted = (file: { path: string }): boolean => plain(file.path).endsWith(plain(path));
  const { lines } = planSections(output, hints);
  const hunks = filesIn(diffLinesIn(lines))
    .filter(isWanted)
    .flatMap((file) => [...file.header, ...file.hunks.flat()]);
  const hits = hunks.length > 0 ? [] : hitsIn(lines, true).filter(isWanted);
  return withHeadings([...hunks, ...hits.flatMap(({ heading, line }) => (heading ? [heading, line] : [line]))]);
}
