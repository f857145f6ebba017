import type { Line, Span } from '../line.ts';
import type { Pick, Purpose } from '../plan.ts';

/** Lines up to this long are shown whole when any part of them is wanted. */
const SHORT_LINE_CHARS = 300;

/** A stretch of lines as one text, for shapes that do not follow line breaks. */
export interface Document {
  text: string;
  /** Turns a span of the text into picks of the lines, or parts of lines, that it covers. */
  picksFor: (purpose: Purpose, span: Span) => Pick[];
  /** The end of the last line. */
  ending: (chars: number) => Pick[];
}

export function documentOf(lines: readonly Line[]): Document {
  const starts: number[] = [];
  let offset = 0;
  for (const { text } of lines) {
    starts.push(offset);
    offset += text.length + 1;
  }
  const lineAt = (position: number): number => {
    let low = 0;
    for (let high = starts.length - 1; low < high; ) {
      const middle = Math.ceil((low + high) / 2);
      if ((starts[middle] as number) <= position) low = middle;
      else high = middle - 1;
    }
    return low;
  };
  const picksFor: Document['picksFor'] = (purpose, { start, end }) => {
    const first = lineAt(start);
    const covered = lines.slice(first, lineAt(end - 1) + 1);
    if (covered.every(({ text }) => text.length <= SHORT_LINE_CHARS)) return [{ purpose, lines: covered }];
    return covered.map((line, at) => {
      const from = starts[first + at] as number;
      const span = { start: Math.max(0, start - from), end: Math.min(line.text.length, end - from) };
      return { purpose, lines: [line], span: line.text.length > SHORT_LINE_CHARS ? span : undefined };
    });
  };
  const text = lines.map((line) => line.text).join('\n');
  const ending = (chars: number): Pick[] =>
    picksFor('last', { start: Math.max(starts.at(-1) ?? 0, text.length - chars), end: text.length });
  return { text, picksFor, ending };
}
