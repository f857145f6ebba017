import { linesOf } from '../core/lines.ts';
import { FAILING_STATUS } from '../reduce/alarm.ts';
import { withoutTerminalCodes } from '../reduce/clean.ts';
import { countsFailures, failureReason, isFailureLine } from '../reduce/failure-line.ts';
import { windowOf } from '../reduce/line.ts';
import { roleOf } from '../reduce/log/classify.ts';
import { runsCheck, stepsOf } from '../rules/output-steps.ts';
import { builtInRulesFor } from '../rules/reducer.ts';
import type { CallResult, ToolCall } from '../sessions/message.ts';
import { parseLine } from '../shell/parse.ts';

export interface Outcome {
  /** `refused`: the user or the host stopped the call, which says nothing of the work. */
  verdict: 'failed' | 'passed' | 'refused';
  /** Why it failed, in one of the output's own lines. It is not masked. */
  reason?: string;
}

const READ_LINES_PER_END = 400;
const NO_OUTPUT = /^\s*(?:\((?:no output|\w+ completed with no output)\))?\s*$/;
const FATAL_LINE =
  /^(?:Traceback \(most recent call last\)|(?:panic|error|Error|ERROR|fatal): |Exception in thread |Node\.js v\d)|: command not found$/m;
const STILL_RUNNING =
  /\b(?:running in|moved to|started in) (?:the )?background|\bstill running\b|\brunning with session/i;
const ISSUE_COUNT = /^\d+ issues?[.:]$/;
const FAILING_TOTAL = /^FAIL|^BUILD FAIL|^[1-9]\d* issue/i;
const PASSING_TOTAL = /\b(?:pass(?:ed|ing)?|ok|success|succeeded|0 (?:errors|failures|issues))\b/i;
/** Such a filter may have dropped the failures that came after the lines that it let through. */
const DROPS_THE_END = /\|\s*(?!tail|tee|cat|\|)\S/;

/** Whether a status of 0 is that of every part of the line from the first that `counts`, and not of a `head` or an `echo` after it. */
function statusCovers(command: string, counts: (part: string) => boolean): boolean {
  const line = parseLine(command);
  if (line.kind !== 'parsed') return false;
  const first = line.pipelines.findIndex(({ start, end }) => counts(command.slice(start, end)));
  return line.pipelines
    .slice(first)
    .every(({ joiner, stages }, at) => stages.length === 1 && (at === 0 || joiner === '&&'));
}

function readOutput(output: string, command: string): Outcome | undefined {
  const rules = builtInRulesFor(output, command);
  const lines = linesOf(withoutTerminalCodes(output))
    .filter((_text, at, all) => at < READ_LINES_PER_END || at >= all.length - READ_LINES_PER_END)
    .map((text) => ({ text, role: ISSUE_COUNT.test(text) ? 'summary' : roleOf(windowOf(text), rules) }));
  const totals = lines.filter(({ role }) => role === 'summary');
  const failure =
    lines.find(({ role }) => role === 'failure') ??
    totals.find(({ text }) => countsFailures(text) || FAILING_TOTAL.test(text));
  if (failure) {
    const reason = failureReason(output) ?? '';
    return {
      verdict: 'failed',
      reason: isFailureLine(reason) && !FAILING_STATUS.test(reason) ? reason : failure.text.trim(),
    };
  }
  if (lines.some(({ role }) => role === 'error')) return undefined;
  const last = lines.findLast(({ role }) => role && role !== 'decoration');
  const endsWell = last?.role === 'passed' || (last?.role === 'summary' && PASSING_TOTAL.test(last.text));
  const isWhole = last?.role === 'summary' || !DROPS_THE_END.test(command);
  return endsWell && isWhole ? { verdict: 'passed' } : undefined;
}

/** Whether the result only says that a task was started. */
export function isStillRunning({ input }: ToolCall, { text }: CallResult): boolean {
  return input.run_in_background === true || STILL_RUNNING.test(text.slice(0, 400));
}

/**
 * What came of a call, or undefined where that is not known. Only a build, a test run or the like can have `passed`.
 * Its output is read too, as a status of 0 may be that of the `head` after it.
 */
export function outcomeOf(call: ToolCall, result: CallResult): Outcome | undefined {
  const { command = '' } = call;
  const { text, isError, neverRan } = result;
  if (neverRan) return { verdict: 'refused' };
  if (isError) return { verdict: 'failed', reason: failureReason(text) };
  if (!command || isStillRunning(call, result)) return undefined;
  const isCheck = runsCheck(command);
  if (isCheck && statusCovers(command, runsCheck)) return { verdict: 'passed' };
  const said = isCheck ? readOutput(text, command) : undefined;
  if (said) return said;
  if (NO_OUTPUT.test(text)) return stepsOf(command).at(-1)?.prints === 'log' ? { verdict: 'passed' } : undefined;
  const hasCrashed =
    FATAL_LINE.test(text) && stepsOf(command).some(({ prints }) => prints === 'unknown' || prints === 'log');
  return hasCrashed && !statusCovers(command, () => true)
    ? { verdict: 'failed', reason: failureReason(text) }
    : undefined;
}
