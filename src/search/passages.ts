import { stripVTControlCharacters } from 'node:util';

/** A line longer than this is matched and quoted in pieces, so that minified output can be searched too. */
export const PASSAGE_CHARS = 400;

export function withoutColour(line: string): string {
  return line.includes('\u001b') ? stripVTControlCharacters(line) : line;
}

/** Moves a cut back by one where it would split a surrogate pair. */
export function safeCut(text: string, at: number): number {
  const unit = text.charCodeAt(at);
  return at > 0 && unit >= 0xdc00 && unit <= 0xdfff ? at - 1 : at;
}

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
