import { isBlank, type Line, type Role } from '../line.ts';
import { type Hints, type Pick, type Plan, picksOf } from '../plan.ts';
import { isWrittenText, writtenTextPicks } from '../shapes/source.ts';
import { blocksIn } from './blocks.ts';
import { type CountOf, censusOf } from './census.ts';
import { classify, type Rule } from './classify.ts';
import { planFailures } from './failures.ts';
import { inferRoles } from './infer-roles.ts';
import { isRoutine, noiseIn, withSurroundings } from './noise.ts';
import { rarePicks } from './rare-lines.ts';
import { warningKinds, warningNoise, warningPicks } from './warnings.ts';

const LABELS: Partial<Record<Role, string>> = { failure: 'failures', warning: 'warnings', passed: 'passing' };
/** Lines that tell nothing apart from a failure or a warning. */
const MUTE_ALONE: readonly Role[] = ['decoration', 'libraryFrame', 'frame', 'heading'];
const MIN_LABELLED_LINES = 10;
const EDGE_REACH_LINES = 60;
const HEAD_LINES_OF_A_RUN = 3;
const TAIL_LINES_AFTER_FAILURES = 6;
const MAX_SUMMARIES = 12;
const BAD_NEWS = /[1-9]\d* (?:\w+ )?(?:fail|error)|(?:fail\w*|errors?)\W{1,3}[1-9]/i;

function labelOf(gap: readonly Line[]): string {
  if (gap.length < MIN_LABELLED_LINES) return '';
  const counts = new Map<string, number>();
  for (const { role } of gap) {
    const label = role && LABELS[role];
    if (label) counts.set(label, (counts.get(label) ?? 0) + 1);
  }
  return [...counts]
    .flatMap(([label, count]) => (count >= MIN_LABELLED_LINES / 2 ? `${label} ×${count}` : []))
    .join(', ');
}

/** Totals that report trouble, then the last ones. */
function summaryPicks(lines: readonly Line[]): Pick[] {
  const summaries = lines.filter(({ role }) => role === 'summary').reverse();
  const bad = summaries.filter(({ text }) => BAD_NEWS.test(text.slice(0, 300)));
  return picksOf('totals', [...bad.slice(0, MAX_SUMMARIES), ...summaries.slice(0, MAX_SUMMARIES)]);
}

/** From one end inwards, as far as the output says something new. A run needs little of its start; other text needs more. */
function edgeOf(
  lines: readonly Line[],
  isTelling: (line: Line) => boolean,
  countOf: CountOf,
  patience: number,
): Line[] {
  const edge: Line[] = [];
  let dull = 0;
  for (const line of lines) {
    if (isBlank(line)) continue;
    if (isTelling(line) && countOf(line) <= 3) edge.push(line);
    else if (++dull > patience) break;
    else if (isTelling(line)) edge.push(line);
  }
  return edge;
}

/** Plans text that has no other shape: test runs, builds, linters, installers, server logs, and tools never seen. */
export function planLog(lines: readonly Line[], hints: Hints, rules: readonly Rule[]): Plan {
  const census = censusOf(lines);
  const { kinds, countOf } = census;
  const { rule, captures } = classify(kinds, rules);
  const isWritten = isWrittenText(lines, hints);
  if (!isWritten) inferRoles(lines, countOf, Boolean(hints.exitCode));
  // Code and documents speak of errors without having any, so only an unmistakable failure counts in them.
  const blocks = blocksIn(lines, census).filter(({ header }) => !isWritten || header.role === 'failure');
  const failures = blocks.filter(({ kind }) => kind === 'failure');
  const warnings = warningKinds(
    blocks.filter(({ kind }) => kind === 'warning'),
    captures,
  );
  const failurePlan = planFailures(failures, captures, hints.maxChars);
  const needed = [
    ...picksOf(
      'ending',
      lines.filter(({ role }) => role === 'keep'),
      1000,
    )
      .slice(-MAX_SUMMARIES)
      .map((pick): Pick => ({ ...pick, purse: 'totals' })),
    ...summaryPicks(lines),
    ...failurePlan.picks,
  ];
  const lastLines = lines.slice(-EDGE_REACH_LINES).reverse();
  if (isWritten) {
    const picks = [...needed, ...writtenTextPicks(lines, hints), ...picksOf('tail', lastLines.slice(0, 5))];
    return { rule: hints.tool === 'fetch' ? 'web-page' : 'source', lines, picks, staysWhole: true };
  }

  const claimed = new Set(blocks.flatMap(({ body }) => body));
  const isLoose = (line: Line): boolean =>
    !claimed.has(line) && !isRoutine(line) && !(line.role && line.role in LABELS) && line.role !== 'error';
  const isTelling = (line: Line): boolean => isLoose(line) && !(line.role && MUTE_ALONE.includes(line.role));
  const isRun = blocks.length > 0 || lines.some(isRoutine);
  const head = edgeOf(lines.slice(0, EDGE_REACH_LINES), isTelling, countOf, isRun ? 1 : 8);
  const tail = edgeOf(lastLines, isTelling, countOf, 3);
  return {
    rule,
    lines,
    picks: [
      ...needed,
      ...warningPicks(warnings),
      ...picksOf('head', isRun ? head.slice(0, HEAD_LINES_OF_A_RUN) : head),
      ...picksOf('tail', failures.length > 0 ? tail.slice(0, TAIL_LINES_AFTER_FAILURES) : tail),
      ...rarePicks(lines, kinds, isTelling),
    ],
    noise: () => withSurroundings([...noiseIn(lines, failures, isLoose), ...warningNoise(warnings)], lines),
    labelGaps: (gaps) => gaps.map(labelOf),
    remark: failurePlan.remark,
  };
}
