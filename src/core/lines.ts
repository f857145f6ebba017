/** The lines that artifacts, previews and `show` all number alike. A final newline starts no further line. */
export function linesOf(text: string): string[] {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** Shortens a label to `maxChars` on one line, never through the middle of a surrogate pair. */
export function clipped(text: string, maxChars: number): string {
  const flat = text
    .slice(0, maxChars * 4)
    .replace(/\s+/g, ' ')
    .trim();
  if (flat.length <= maxChars && text.length <= maxChars * 4) return flat;
  return `${flat.slice(0, maxChars - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}
