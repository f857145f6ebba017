import { JOB_STATUS } from '../alarm.ts';
import { countsFailures } from '../failure-line.ts';
import { linkByIndent } from '../headings.ts';
import { isBlank, isPlain, type Line, type Role, windowOf } from '../line.ts';
import { inTurns } from '../lists.ts';
import { MAX_PICKS, type Pick, type Plan, picksOf, unbroken } from '../plan.ts';
import { type Block, blocksIn, linkToBlocks } from './blocks.ts';
import { planCauses } from './causes.ts';
import { endingOf, endsBadly, failedStretch, headPicks } from './ending.ts';
import { inferRoles } from './infer-roles.ts';
import { isRoutine, noiseIn, withSurroundings } from './noise.ts';
import { rarePicks } from './rare-lines.ts';
import type { Log } from './read-log.ts';
import { reportPicks } from './reports.ts';
import { warningKinds, warningNoise, warningPicks } from './warnings.ts';

/** Lines that tell nothing apart from a failure or a warning. */
const MUTE_ALONE: readonly Role[] = ['decoration', 'libraryFrame', 'frame', 'heading'];
const TROUBLE: readonly (Role | undefined)[] = ['failure', 'error', 'warning', 'detail'];
const FAILED_TESTS = /[1-9]\d* (?:\w+ )?fail|fail\w*\W{1,3}[1-9]/i;
const MIN_LABELLED_LINES = 10;
/** Further into a report, a line with no role is more likely other output that followed it. */
const NEAR_LINES = 20;
const MAX_TOTALS = 12;

/** It gives no count, as one line may stand for a test, a file or a package. The tool's own totals do that. */
function labelOf(gap: readonly Line[]): string {
  const passed = gap.filter(({ role }) => role === 'passed').length;
  const isPassing = passed >= gap.length / 3 && !gap.some(({ role }) => TROUBLE.includes(role));
  return gap.length >= MIN_LABELLED_LINES && isPassing ? 'passing' : '';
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
  const runs = lists.map((list) =>
    unbroken(
      picksOf(
        'around',
        list.filter((line) => !isBlank(line) && (isCrash || line.role !== 'libraryFrame')),
      ),
    ),
  );
  return inTurns(runs, MAX_PICKS);
}

/** Finds a log's failures and warnings, and puts every line under the one that it belongs to. */
export function blocksOfLog({ lines, census, hasFailed }: Log): Block[] {
  inferRoles(lines, census.countOf, hasFailed);
  const blocks = blocksIn(lines, census);
  linkToBlocks(blocks);
  linkByIndent(lines, (above, line) => (above.role === 'passed' ? !line.role : !above.role && !above.parent?.role));
  return blocks;
}

/**
 * Plans the record of a run: tests, builds, linters, installers, servers, and tools never seen.
 * With `holdsAnswer`, an answer lies somewhere in it, so all that is not plainly the run's is kept if there is room.
 */
export function planLog(log: Log, holdsAnswer: boolean): Plan {
  const { lines, census, rule, captures } = log;
  const blocks = blocksOfLog(log);
  const ofKind = (wanted: Block['kind']): Block[] => blocks.filter(({ kind }) => kind === wanted);
  const failures = ofKind('failure');
  const { start, end } = failedStretch(lines);
  const isInStep = ({ number }: Line): boolean =>
    number >= (lines[start]?.number ?? 0) && number <= (lines[end - 1]?.number ?? 0);
  // A step that has nothing but its status may have been failed by what came before it.
  const isStepExplained = failures.some(({ header }) => isInStep(header) && !JOB_STATUS.test(header.text));
  const matters = (line: Line): boolean => !isStepExplained || isInStep(line);
  const causes = planCauses(
    failures.filter(({ header }) => matters(header)),
    captures,
  );
  const run = {
    ...log,
    lines: lines.slice(isStepExplained ? start : 0, end),
    hasFailed: log.hasFailed || endsBadly(lines.slice(0, end)),
  };
  const warnings = warningKinds(
    ofKind('warning').filter(({ header }) => matters(header)),
    captures,
  );

  const claimed = new Set(blocks.flatMap(({ header, body }) => [header, ...body]));
  const isLoose = (line: Line): boolean => !isRoutine(line) && !claimed.has(line);
  const isTelling = (line: Line): boolean =>
    matters(line) && isLoose(line) && !(line.role && MUTE_ALONE.includes(line.role));
  const noise = (): Set<Line> =>
    withSurroundings([...noiseIn(lines, failures, isLoose), ...warningNoise(warnings)], lines);
  const hidden = holdsAnswer ? noise() : undefined;
  const ending = endingOf(run.lines, run.hasFailed || failures.length > 0, census.countOf);
  return {
    rule,
    lines,
    picks: [
      ...totalsPicks({ ...run, lines: isStepExplained ? lines.slice(start) : lines }),
      ...ending.picks,
      ...causes.picks,
      ...surroundingPicks(run, [
        ending.before,
        inTurns(
          causes.leading.map(({ body }) => body.filter(({ role }, at) => role || at < NEAR_LINES)),
          MAX_PICKS,
        ),
      ]),
      ...warningPicks(warnings),
      ...reportPicks(lines, (line) => !isRoutine(line) && (isPlain(line) || line.role === 'summary')),
      ...headPicks(lines, isTelling, census.countOf),
      ...rarePicks(lines, census.kinds, isTelling),
      ...picksOf('body', hidden ? lines.filter((line) => isTelling(line) && !hidden.has(line) && !isBlank(line)) : []),
    ],
    noise,
    labelGaps: (gaps) => gaps.map(labelOf),
    remark: causes.remark,
  };
}
