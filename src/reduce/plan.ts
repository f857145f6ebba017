import type { ReduceRequest } from '../core/reduction.ts';
import type { Line, Span } from './line.ts';
import type { Rule } from './log/classify.ts';

/** What a preview spends characters on, most urgent first. Each purpose has an allowance of its own. */
export const PURPOSES = [
  'last',
  'whole',
  'totals',
  'ending',
  'causes',
  'details',
  'names',
  'around',
  'odd',
  'warnings',
  'differs',
  'report',
  'context',
  'head',
  'rare',
  'outline',
  'extremes',
  'body',
] as const;

export type Purpose = (typeof PURPOSES)[number];

/** No budget holds more picks than this, so no shape needs to offer more for one purpose. */
export const MAX_PICKS = 1500;

/** How many in the whole output a shown example stands for. */
export interface Tally {
  count: number;
  /** They say the same, and are not merely of one kind. */
  areSame: boolean;
  /** The line that the count follows. */
  line: Line;
}

/** Lines that are shown together or not at all. */
export interface Pick {
  purpose: Purpose;
  lines: readonly Line[];
  /** Lines longer than this many characters are clipped. */
  width?: number;
  /** The part to show, when the pick is one long line. */
  span?: Span;
  /** Wanted only if that pick was taken, so that text has no holes and a detail has its name. */
  needs?: Pick;
  tally?: Tally;
}

export type IsShown = (line: Line) => boolean;

/** What is made of one stretch of the output. */
export interface Plan {
  /** The name that savings and fetch-backs are counted against. */
  rule: string;
  lines: readonly Line[];
  /** Best first within each purpose. */
  picks: Pick[];
  /** Only a log has noise: the lines that can go even from an output of modest size. Any other plan is an answer. */
  noise?: () => Iterable<Line>;
  /** How what it shows departs from the exact lines, for the frame to say. */
  form?: string;
  /** It quotes a file, whose line numbers a gap's could be taken for. */
  quotesFiles?: boolean;
  /** Says what each gap hides, in `room` characters all told. */
  labelGaps?: (gaps: readonly (readonly Line[])[], room: number) => string[];
  /** Hidden records, written as columns and rows in `room` characters. They follow the kept lines. */
  table?: (room: number) => string[];
  /** The room to hold back for the labels or the table. */
  labelChars?: number;
  /** What the reader should know about this stretch, given what is shown of it. */
  remarks?: (isShown: IsShown, room: number) => (string | undefined)[];
}

/** What is known of an output besides its text. */
export type Hints = Readonly<Omit<ReduceRequest, 'text'> & { rules: readonly Rule[] }>;

/** A kind of answer that is recognised by its content. */
export interface Shape {
  /** Where a stretch of this shape that starts at `start` ends; `start` itself if none starts there. */
  extent: (lines: readonly Line[], start: number, hints: Hints) => number;
  /** Gives undefined if, seen as a whole, the stretch is something else. */
  plan: (lines: readonly Line[], hints: Hints) => Plan | undefined;
}

/** One pick for each line. */
export function picksOf(purpose: Purpose, lines: readonly Line[], width?: number): Pick[] {
  return lines.slice(0, MAX_PICKS).map((line) => ({ purpose, lines: [line], width }));
}

/** The count of these lines, to follow the first of them. */
export function tallyOf(lines: readonly Line[], sayingOf: (text: string) => string): Tally {
  const line = lines[0] as Line;
  const saying = sayingOf(line.text);
  return { count: lines.length, areSame: lines.every(({ text }) => sayingOf(text) === saying), line };
}

/** Makes each pick depend on the one before, so that the first to be passed over ends the run. */
export function unbroken(picks: Pick[]): Pick[] {
  for (const [at, pick] of picks.entries()) if (at > 0) pick.needs = picks[at - 1];
  return picks;
}

/** The end of the run of lines from `start` that pass a test. */
export function endOfRun(lines: readonly Line[], start: number, belongs: (text: string) => boolean): number {
  let end = start;
  while (end < lines.length && belongs((lines[end] as Line).text)) end++;
  return end;
}
