import { JOB_STATUS, STEP_START } from '../alarm.ts';
import { isFailureLine } from '../failure-line.ts';
import { countOf, isBlank, type Line, type Span } from '../line.ts';
import { type Pick, picksOf, unbroken } from '../plan.ts';
import { isTimestamped } from './blocks.ts';
import { isRoutine } from './noise.ts';

const REACH_LINES = 200;
/** An ending stops at a run of this many passing tests or lines of progress. */
const MAX_ROUTINE_RUN = 4;
/** Tools sign off a failure with boilerplate, which must not end its ending. */
const MAX_BOILERPLATE_RUN = 12;
const CLOSING_LINES = 6;
const HEAD_LINES = 3;
/** A template that occurs more often than this says nothing new. */
const FEW = 3;

/** Goes back to where the run was still going well. */
function upToRoutine(nearestFirst: readonly Line[], isDull: (line: Line) => boolean, hasFailed: boolean): Line[] {
  const found: Line[] = [];
  let dull = 0;
  for (const line of nearestFirst) {
    if (!isBlank(line)) dull = isDull(line) ? dull + 1 : 0;
    if (dull >= (hasFailed && line.role === 'noise' ? MAX_BOILERPLATE_RUN : MAX_ROUTINE_RUN)) break;
    found.push(line);
  }
  return found.slice(0, found.findLastIndex((line) => !isDull(line) && !isBlank(line)) + 1);
}

/** The part of a log, by index, in which it failed. A CI job outlives the errors of earlier steps, and then cleans up. */
export function failedStretch(lines: readonly Line[]): Span {
  const first = lines.findIndex(({ text }) => JOB_STATUS.test(text));
  if (first < 0) return { start: 0, end: lines.length };
  const start = lines.slice(0, first).findLastIndex(({ text }) => STEP_START.test(text));
  const last = lines.findLastIndex(({ text }) => JOB_STATUS.test(text));
  return { start: Math.max(0, start), end: last + 1 };
}

/** Whether a run ends in a failure. A pipe, or fetching a job's log, hides the status that would have said so. */
export function endsBadly(lines: readonly Line[]): boolean {
  const last = lines.slice(-REACH_LINES).filter((line) => !isBlank(line));
  return last.slice(-CLOSING_LINES).some((line) => !isTimestamped(line) && isFailureLine(line.text));
}

/** The ending with no holes in it, and the lines before that which are not routine, nearest first. */
export function endingOf(lines: readonly Line[], hasFailed: boolean): { picks: Pick[]; before: Line[] } {
  const isDull = (line: Line): boolean => isRoutine(line) || (!hasFailed && countOf(line) > FEW);
  const nearestFirst = lines.slice(-REACH_LINES).reverse();
  const isEcho = (line: Line, at: number): boolean => line.text === nearestFirst[at - 1]?.text;
  const ending = upToRoutine(nearestFirst, isDull, hasFailed);
  return {
    picks: unbroken(picksOf('ending', ending)),
    before: nearestFirst.filter((line, at) => !isEcho(line, at) && (at < ending.length || !isRoutine(line))),
  };
}

/** The first lines that say something, which often name what was run. */
export function headPicks(lines: readonly Line[], isTelling: (line: Line) => boolean): Pick[] {
  const first = lines.slice(0, REACH_LINES).filter((line) => !isBlank(line));
  const telling = first.slice(0, HEAD_LINES).filter((line) => isTelling(line) && countOf(line) <= FEW);
  return picksOf('head', telling);
}
