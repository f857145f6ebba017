import type { ReduceRequest } from '../core/reduction.ts';
import type { Line, Span } from './line.ts';

/** The purposes that a preview spends characters on, most urgent first. Each has an allowance of its own. */
export const PURSES = [
  'ending',
  'totals',
  'names',
  'failures',
  'odd',
  'head',
  'context',
  'warnings',
  'tail',
  'repeats',
  'rare',
  'body',
  'sample',
  'filler',
] as const;

export type Purse = (typeof PURSES)[number];

/** No budget holds more picks than this, so no shape needs to offer more for one purse. */
export const MAX_PICKS = 1500;

/** Lines that are shown together or not at all. */
export interface Pick {
  purse: Purse;
  lines: readonly Line[];
  /** Lines longer than this many characters are clipped. */
  width?: number;
  /** The part to show, when the pick is one long line. */
  span?: Span;
  /** Wanted only if the line above it is shown, so that running text has no holes. */
  continues?: boolean;
  /** How many in the whole output are like this, when the others fold into it. */
  alike?: number;
}

export type IsShown = (line: Line) => boolean;

/** What a shape makes of its stretch of the output. */
export interface Plan {
  /** The name that savings and setbacks are counted against. */
  rule: string;
  lines: readonly Line[];
  /** Best first within each purse. */
  picks: Pick[];
  /** The lines that can go even from an output of modest size. */
  noise?: () => Iterable<Line>;
  /** Source text and diffs: of modest size, they are never shortened. */
  staysWhole?: boolean;
  /** Says what each gap hides, in `room` characters all told. */
  labelGaps?: (gaps: readonly (readonly Line[])[], room: number, isShown: IsShown) => string[];
  /** What the reader should know about this stretch, given what is shown of it. */
  remark?: (isShown: IsShown) => string | undefined;
}

export type Hints = Readonly<Omit<ReduceRequest, 'text'>>;

/** A kind of output that is recognised by its content. */
export interface Shape {
  /** Where a stretch of this shape that starts at `start` ends; `start` itself if none starts there. */
  extent: (lines: readonly Line[], start: number, hints: Hints) => number;
  /** Gives undefined if, seen as a whole, the stretch is something else. */
  plan: (lines: readonly Line[], hints: Hints) => Plan | undefined;
}

/** One pick for each line. */
export function picksOf(purse: Purse, lines: readonly Line[], width?: number): Pick[] {
  return lines.slice(0, MAX_PICKS).map((line) => ({ purse, lines: [line], width }));
}

/** Picks for as many of the lines, from the first on, as there is room for. */
export function prefixPicksOf(purse: Purse, lines: readonly Line[], width?: number): Pick[] {
  return picksOf(purse, lines, width).map((pick, at) => ({ ...pick, continues: at > 0 }));
}

/** The end of the run of lines from `start` that pass a test. */
export function endOfRun(lines: readonly Line[], start: number, belongs: (text: string) => boolean): number {
  let end = start;
  while (end < lines.length && belongs((lines[end] as Line).text)) end++;
  return end;
}
