import { safeCut } from '../core/lines.ts';
import { plainText } from '../core/terminal-text.ts';

/** A line longer than this is matched and quoted in pieces, so that minified output can be searched too. */
export const PASSAGE_CHARS = 400;

/** A whole line, or a piece of a long one. */
export interface Quote {
  line: number;
  /** Where a piece starts in its line, from 1. Absent for a whole line. */
  column?: number;
  text: string;
}

export function placeOf({ line, column }: Quote): string {
  return column === undefined ? `${line}` : `${line}:${column}`;
}

/** A text cut into the units that are matched and ranked. */
export interface Passages {
  text: string;
  /** Where each passage starts in `text`. */
  starts: number[];
  /** The number of each passage's line. */
  lines: number[];
}

export function passagesOf(storedLines: readonly string[]): Passages {
  const plain = storedLines.map(plainText);
  const starts: number[] = [];
  const lines: number[] = [];
  let offset = 0;
  plain.forEach((line, at) => {
    let column = 0;
    do {
      starts.push(offset + safeCut(line, column));
      lines.push(at + 1);
      column += PASSAGE_CHARS;
    } while (column < line.length);
    offset += line.length + 1;
  });
  return { text: plain.join('\n'), starts, lines };
}

export function quoteAt({ text, starts, lines }: Passages, at: number): Quote {
  const [line = 0, start = 0] = [lines[at], starts[at]];
  const passage = text.slice(start, starts[at + 1]).replace(/\r?\n$/, '');
  if (lines[at - 1] !== line && lines[at + 1] !== line) return { line, text: passage };
  return { line, column: start - (starts[lines.indexOf(line)] ?? 0) + 1, text: passage };
}
