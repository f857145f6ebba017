import { type Line, type Role, windowOf } from '../line.ts';
import { type Hints, type Pick, type Plan, picksOf } from '../plan.ts';
import { isWrittenText, writtenTextPicks } from '../shapes/source.ts';
import { type Block, blocksIn } from './blocks.ts';
import { type Census, censusOf } from './census.ts';
import { type Capture, classify, type Rule } from './classify.ts';
import { edgePicks } from './edges.ts';
import { planFailures } from './failures.ts';
import { inferRoles } from './infer-roles.ts';
import { isRoutine, noiseIn, withSurroundings } from './noise.ts';
import { rarePicks } from './rare-lines.ts';
import { warningKinds, warningNoise, warningPicks } from './warnings.ts';

const LABELS: Partial<Record<Role, string>> = { failure: 'failures', warning: 'warnings', passed: 'passing' };
/** Lines that tell nothing apart from a failure or a warning. */
const MUTE_ALONE: readonly Role[] = ['decoration', 'libraryFrame', 'frame', 'heading'];
const MIN_LABELLED_LINES = 10;
const MAX_TOTALS = 12;
const LINES_PER_TEMPLATE_IN_DATA = 20;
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

/** Lines that a rule always keeps, then totals that report trouble, then the last totals. */
function totalsPicks(lines: readonly Line[]): Pick[] {
  const lastFirst = (wanted: Role): Line[] => lines.filter(({ role }) => role === wanted).reverse();
  const summaries = lastFirst('summary');
  const bad = summaries.filter(({ text }) => BAD_NEWS.test(windowOf(text)));
  return [lastFirst('keep'), bad, summaries].flatMap((found) => picksOf('totals', found.slice(0, MAX_TOTALS)));
}

/** Code and documents speak of errors without having any, so in them only an unmistakable failure counts. */
function isUnmistakable({ kind, header, body }: Block): boolean {
  return kind === 'failure' && (header.role === 'failure' || body.some(({ role }) => role === 'frame'));
}

function planWrittenText(lines: readonly Line[], census: Census, captures: Map<Line, Capture>, hints: Hints): Plan {
  const failures = planFailures(blocksIn(lines, census).filter(isUnmistakable), captures, hints.maxChars);
  // A file of a few templates over and over is data, whatever its name, and its odd lines matter.
  const isData = census.kinds.length < lines.length / LINES_PER_TEMPLATE_IN_DATA;
  return {
    rule: hints.tool === 'fetch' ? 'web-page' : 'source',
    lines,
    staysWhole: true,
    picks: [
      ...totalsPicks(lines),
      ...failures.picks,
      ...(isData ? rarePicks(lines, census.kinds, () => true) : []),
      ...writtenTextPicks(lines, hints),
    ],
  };
}

/** Plans text that has no other shape: test runs, builds, linters, installers, server logs, and tools never seen. */
export function planLog(lines: readonly Line[], hints: Hints, rules: readonly Rule[]): Plan {
  const census = censusOf(lines);
  const { rule, captures } = classify(census.kinds, rules);
  if (isWrittenText(lines, hints)) return planWrittenText(lines, census, captures, hints);

  inferRoles(lines, census.countOf, Boolean(hints.exitCode));
  const blocks = blocksIn(lines, census);
  const ofKind = (wanted: Block['kind']): Block[] => blocks.filter(({ kind }) => kind === wanted);
  const failures = ofKind('failure');
  const failurePlan = planFailures(failures, captures, hints.maxChars);
  const warnings = warningKinds(ofKind('warning'), captures);

  const claimed = new Set(blocks.flatMap(({ header, body }) => [header, ...body]));
  const isLoose = (line: Line): boolean => !isRoutine(line) && !claimed.has(line);
  const isTelling = (line: Line): boolean => isLoose(line) && !(line.role && MUTE_ALONE.includes(line.role));
  const isRun = blocks.length > 0 || lines.some(isRoutine);
  return {
    rule,
    lines,
    picks: [
      ...totalsPicks(lines),
      ...failurePlan.picks,
      ...warningPicks(warnings),
      ...edgePicks(lines, failures.length > 0 ? 'failedRun' : isRun ? 'run' : 'text', isTelling, census.countOf),
      ...rarePicks(lines, census.kinds, isTelling),
    ],
    noise: () => withSurroundings([...noiseIn(lines, failures, isLoose), ...warningNoise(warnings)], lines),
    labelGaps: (gaps) => gaps.map(labelOf),
    remark: failurePlan.remark,
  };
}
