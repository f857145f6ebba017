import { plainText } from './terminal-text.ts';

/** The lines that artifacts, previews and `show` all number alike. A final newline starts no further line. */
export function linesOf(text: string): string[] {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** Moves a cut back by one where it would split a surrogate pair. */
export function safeCut(text: string, at: number): number {
  const unit = text.charCodeAt(at);
  return at > 0 && unit >= 0xdc00 && unit <= 0xdfff ? at - 1 : at;
}

/** Shortens a text to `maxChars`, and leaves its line breaks and spacing as they are. */
export function cutAt(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${text.slice(0, safeCut(text, maxChars - 1))}…`;
}

/** Shortens a label to `maxChars` on one line, with no terminal codes and never through the middle of a surrogate pair. */
export function clipped(text: string, maxChars: number): string {
  const flat = plainText(text.slice(0, maxChars * 4))
    .replace(/\s+/g, ' ')
    .trim();
  if (flat.length <= maxChars && text.length <= maxChars * 4) return flat;
  return `${flat.slice(0, safeCut(flat, maxChars - 1))}…`;
}
