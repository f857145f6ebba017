import { groupedBy } from '../../core/lists.ts';
import { JOB_STATUS } from '../alarm.ts';
import { countsFailures } from '../failure-line.ts';
import { linkByIndent } from '../headings.ts';
import { countOf, isBlank, isPlain, type Line, type Role, windowOf } from '../line.ts';
import { inTurns, smallestFirst } from '../lists.ts';
import { MAX_PICKS, type Pick, type Plan, picksOf, unbroken } from '../plan.ts';
import { type Block, blocksIn, linkToBlocks } from './blocks.ts';
import { planCauses } from './causes.ts';
import { differingLines } from './differing.ts';
import { endingOf, endsBadly, failedStretch, headPicks } from './ending.ts';
import { planErrorFiles } from './error-files.ts';
import { inferRoles } from './infer-roles.ts';
import { isRoutine, noiseIn, withSurroundings } from './noise.ts';
import { rarePicks } from './rare-lines.ts';
import type { Log } from './read-log.ts';
import { reportPicks } from './reports.ts';
import { warningKinds, warningNoise, warningPicks } from './warnings.ts';

/** Lines that tell nothing apart from a failure or a warning. */
const MUTE_ALONE: readonly Role[] = ['decoration', 'libraryFrame', 'frame', 'heading'];
const FAILED_TESTS = /[1-9]\d* (?:\w+ )?fail|fail\w*\W{1,3}[1-9]/i;
const MIN_LABELLED_LINES = 10;
/** Further into a report, a line with no role is more likely other output that followed it. */
const NEAR_LINES = 20;
const MIN_COUNTED = 10;
const MAX_TOTALS = 12;

/** It gives no count, as one line may stand for a test, a file or a package. The tool's own totals do that. */
function labelOf(gap: readonly Line[], differing: ReadonlySet<Line>): string {
  const isHarmless = (line: Line): boolean =>
    (isRoutine(line) || isBlank(line) || line.role === 'decoration') && !differing.has(line);
  const passed = gap.filter(({ role }) => role === 'passed').length;
  return gap.length >= MIN_LABELLED_LINES && passed >= gap.length / 3 && gap.every(isHarmless) ? 'passing' : '';
}

/** Every kind gets its turn, the rarest first, and one with many members says how many it has. */
function differingPicks(differing: readonly Line[]): Pick[] {
  const kinds = smallestFirst(groupedBy(differing, ({ kind }) => kind).values()).map((alike) => {
    const [line, count] = [alike[0] as Line, alike.length];
    const tally = count >= MIN_COUNTED && count === countOf(line) ? { count, areSame: false, line } : undefined;
    return picksOf('differs', alike).with(0, { purpose: 'differs', lines: [line], tally });
  });
  return inTurns(kinds, MAX_PICKS);
}

/** Lines that a rule always keeps, then totals that report trouble, then the last totals. */
function totalsPicks({ lines, hasFailed }: Log): Pick[] {
  const lastFirst = (wanted: Role): Line[] => lines.filter(({ role }) => role === wanted).reverse();
  const summaries = lastFirst('summary');
  const bad = summaries.filter(({ text }) => countsFailures(text));
  const rest = summaries.slice(0, hasFailed ? MAX_TOTALS / 2 : MAX_TOTALS);
  return [lastFirst('keep'), bad, rest].flatMap((found) => picksOf('totals', found.slice(0, MAX_TOTALS)));
}

/** More of the lines around the causes. A crash has only its stack to explain it, but a failed test needs no library frames. */
function surroundingPicks({ lines, hasFailed }: Log, lists: readonly Line[][]): Pick[] {
  if (!hasFailed) return [];
  const isCrash = !lines.some(({ role, text }) => role === 'summary' && FAILED_TESTS.test(windowOf(text)));
  const isWanted = (line: Line): boolean => !isBlank(line) && (isCrash || line.role !== 'libraryFrame');
  const runs = lists.map((list) => unbroken(picksOf('around', list.filter(isWanted))));
  return inTurns(runs, MAX_PICKS);
}

/** Finds a log's failures and warnings, and puts every line under the one that it belongs to. */
export function blocksOfLog({ lines, kinds, hasFailed }: Log): Block[] {
  inferRoles(lines, hasFailed);
  const blocks = blocksIn(lines, kinds);
  linkToBlocks(blocks);
  linkByIndent(lines, (above, line) => (above.role === 'passed' ? !line.role : !above.role && !above.parent?.role));
  return blocks;
}

/**
 * Plans the record of a run: tests, builds, linters, installers, servers, and tools never seen.
 * With `isAskedFor`, the agent wants more of it than a verdict, so all that is not plainly the run's is kept if there is room.
 */
export function planLog(log: Log, isAskedFor: boolean): Plan {
  const { lines, rule } = log;
  const blocks = blocksOfLog(log);
  const ofKind = (wanted: Block['kind']): Block[] => blocks.filter(({ kind }) => kind === wanted);
  const failures = ofKind('failure');
  const { start, end } = failedStretch(lines);
  const isInStep = ({ number }: Line): boolean =>
    number >= (lines[start]?.number ?? 0) && number <= (lines[end - 1]?.number ?? 0);
  // A step that has nothing but its status may have been failed by what came before it.
  const isStepExplained = failures.some(({ header }) => isInStep(header) && !JOB_STATUS.test(header.text));
  const matters = (line: Line): boolean => !isStepExplained || isInStep(line);
  const relevant = failures.filter(({ header }) => matters(header));
  const causes = planCauses(relevant);
  const files = planErrorFiles(relevant);
  const run = {
    ...log,
    lines: lines.slice(isStepExplained ? start : 0, end),
    hasFailed: log.hasFailed || endsBadly(lines.slice(0, end)),
  };
  const warned = ofKind('warning').filter(({ header }) => matters(header));
  const warnings = warningKinds(warned);

  const claimed = new Set(blocks.flatMap(({ header, body }) => [header, ...body]));
  const isLoose = (line: Line): boolean => !isRoutine(line) && !claimed.has(line);
  const isTelling = (line: Line): boolean =>
    matters(line) && isLoose(line) && !(line.role && MUTE_ALONE.includes(line.role));
  const differing = new Set(differingLines(lines).filter((line) => !claimed.has(line)));
  const noise = (): Set<Line> => {
    const found = [...noiseIn(lines, failures, (line) => !isAskedFor && isLoose(line)), ...warningNoise(warnings)];
    const alike = found.filter((line) => !differing.has(line));
    return withSurroundings(alike, lines);
  };
  const hidden = isAskedFor ? noise() : undefined;
  const ending = endingOf(run.lines, run.hasFailed || failures.length > 0);
  const reports = causes.leading.map(({ body }) => body.filter(({ role }, at) => role || at < NEAR_LINES));
  return {
    rule,
    lines,
    picks: [
      ...totalsPicks({ ...run, lines: isStepExplained ? lines.slice(start) : lines }),
      ...ending.picks,
      ...files.picks,
      ...causes.picks,
      ...differingPicks([...differing].filter(matters)),
      ...surroundingPicks(run, [ending.before, inTurns(reports, MAX_PICKS)]),
      ...warningPicks(warnings),
      ...reportPicks(lines, (line) => !isRoutine(line) && (isPlain(line) || line.role === 'summary')),
      ...headPicks(lines, isTelling),
      ...rarePicks(log, isTelling),
      ...picksOf('body', hidden ? lines.filter((line) => isTelling(line) && !hidden.has(line) && !isBlank(line)) : []),
    ],
    noise,
    labelGaps: (gaps) => gaps.map((gap) => labelOf(gap, differing)),
    remarks: (isShown, room) => [files.remark(isShown, room / 2), causes.remark(isShown)],
  };
}
