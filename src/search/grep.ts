import { runInNewContext } from 'node:vm';
import { clipped, safeCut } from '../core/lines.ts';
import { hasCode, messageOf, UserError } from '../core/user-error.ts';
import { PASSAGE_CHARS, type Quote } from './passages.ts';

const PATTERN_DEADLINE_MS = 3000;
const MAX_PATTERN_CHARS = 1000;
const LONG_LINE_CHARS = 5 * PASSAGE_CHARS;

export function compilePattern(source: string, ignoreCase: boolean): RegExp {
  if (source.length > MAX_PATTERN_CHARS) {
    throw new UserError(`The pattern is over the limit of ${MAX_PATTERN_CHARS} characters.`);
  }
  try {
    return new RegExp(source, ignoreCase ? 'gmi' : 'gm');
  } catch (error) {
    const cause = messageOf(error).split(': ').at(-1);
    throw new UserError(
      `"${clipped(source, 60)}" is not a regular expression (${cause}). Put \\ before a mark to match it as text.`,
    );
  }
}

/** Gives undefined if time runs out. A pattern that backtracks without end can only be stopped from outside. */
export function ifInTime<Value extends object>(timeout: number, work: () => Value): Value | undefined {
  try {
    return runInNewContext('work()', { work }, { timeout });
  } catch (error) {
    if (hasCode(error, 'ERR_SCRIPT_EXECUTION_TIMEOUT')) return undefined;
    throw error;
  }
}

/** Runs work that applies a user's pattern. */
export function withinPatternDeadline<Value extends object>(work: () => Value): Value {
  const value = ifInTime(PATTERN_DEADLINE_MS, work);
  if (value) return value;
  throw new UserError(
    `The pattern was stopped after ${PATTERN_DEADLINE_MS / 1000} seconds. Drop a leading .* or a nested repeat such as (a+)+.`,
  );
}

export function isLong(text: string): boolean {
  return text.length > LONG_LINE_CHARS;
}

/** The surroundings of each match in a long line, from offset `from` on. Every match starts inside one piece. */
export function* piecesMatching(pattern: RegExp, text: string, line: number, from: number): Generator<Quote> {
  for (let end = from; end < text.length; ) {
    pattern.lastIndex = end;
    const match = pattern.exec(text);
    if (!match) return;
    const start = safeCut(text, Math.max(end, match.index - PASSAGE_CHARS / 2));
    end = safeCut(text, match.index + Math.min(match[0].length, LONG_LINE_CHARS) + PASSAGE_CHARS / 2);
    const straddling = firstMatchAcross(pattern, text, match.index + Math.max(match[0].length, 1), end);
    end = straddling ?? end;
    yield { line, column: start + 1, text: text.slice(start, end) };
  }
}

/** Where a match that would be cut in two at `end` starts, so that the next piece can hold it whole. */
function firstMatchAcross(pattern: RegExp, text: string, from: number, end: number): number | undefined {
  for (let at = from; at < end; ) {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (!match || match.index >= end) return undefined;
    at = match.index + Math.max(match[0].length, 1);
    if (at > end) return match.index;
  }
  return undefined;
}
