/** What a line is for, in the order in which a rule's patterns are tried. docs/rules.md describes each. */
export const ROLES = [
  'keep',
  'passed',
  'noise',
  'decoration',
  'code',
  'libraryFrame',
  'heading',
  'failure',
  'warning',
  'note',
  'frame',
  'summary',
  'error',
  'detail',
  'suspect',
] as const;

export type Role = (typeof ROLES)[number];

export interface Line {
  /** Counted from 1, as `spillway show` counts. */
  readonly number: number;
  /** What a wrapper, such as a CI runner, put before the tool's own line. It is shown, and otherwise ignored. */
  prefix: string;
  /** The rest, without colour codes and redraws. */
  text: string;
  /** What to show in place of `text`, when that has lost colour codes that were spelled out, such as `^[[31m`. */
  written?: string;
  /** The earlier line that this one stands under. It is shown whenever this one is. */
  parent?: Line;
  /** Set for lines that no shape claims and a rule recognises. */
  role?: Role;
  /** The name that the rule's pattern captured, and which pattern that was. */
  capture?: { name: string; origin: string };
  /** In a log, all the lines that have its template. */
  kind?: readonly Line[];
}

/** A line as the output has it. Planners share these, so each marks up copies of its own. */
export type OutputLine = Readonly<Pick<Line, 'number' | 'prefix' | 'text'>>;

export function copiesOf(lines: readonly OutputLine[]): Line[] {
  return lines.map(({ number, prefix, text }) => ({ number, prefix, text, role: undefined, parent: undefined }));
}

/** Offsets into a text; `end` is past the last character. */
export interface Span {
  start: number;
  end: number;
}

const WINDOW_HEAD_CHARS = 400;
const WINDOW_TAIL_CHARS = 100;

/** The part of a line that patterns see, so that no pattern's time depends on the length of a line. */
export function windowOf(text: string): string {
  if (text.length <= WINDOW_HEAD_CHARS + WINDOW_TAIL_CHARS) return text;
  return `${text.slice(0, WINDOW_HEAD_CHARS)} ${text.slice(-WINDOW_TAIL_CHARS)}`;
}

export function isBlank({ text }: Line): boolean {
  return text.trim() === '';
}

export function isFrame({ role }: Line): boolean {
  return role === 'frame' || role === 'libraryFrame';
}

/** Whether no rule says what a line is. A suspect line only holds an alarming word. */
export function isPlain({ role }: Line): boolean {
  return !role || role === 'suspect';
}

export function countOf({ kind }: Line): number {
  return kind?.length ?? 1;
}

export function indentOf({ text }: Line): number {
  return text.length - text.trimStart().length;
}

export function shownText({ written, text }: Line): string {
  return written ?? text;
}

export function charsIn(lines: readonly Line[]): number {
  return lines.reduce((sum, line) => sum + line.prefix.length + shownText(line).length + 1, 0);
}
