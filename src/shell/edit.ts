import type { Span } from './parse.ts';

/** Replaces spans, given in order, and leaves every other character of the command as it was typed. */
export function withSpansReplaced<Place extends Span>(
  command: string,
  spans: readonly Place[],
  replacement: (text: string, span: Place) => string,
): string {
  return spans.reduceRight(
    (text, span) =>
      text.slice(0, span.start) + replacement(text.slice(span.start, span.end), span) + text.slice(span.end),
    command,
  );
}
