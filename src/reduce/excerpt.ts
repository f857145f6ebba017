import { safeCut } from '../core/lines.ts';
import { ALARM } from './alarm.ts';
import { type Line, type Span, shownText } from './line.ts';
import { clipMarker, quoteMarker } from './markers.ts';

/** A clip marker costs about as much as this many characters of text. */
const MIN_CLIPPED_CHARS = 30;
const AROUND_ALARM_CHARS = 80;

/** Sorts and joins spans, closing the holes that are not worth a marker. */
export function mergedSpans(spans: readonly Span[], length: number): Span[] {
  const merged: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const open = merged.at(-1);
    const reach = length - end < MIN_CLIPPED_CHARS ? length : end;
    if (open && start - open.end < MIN_CLIPPED_CHARS) open.end = Math.max(open.end, reach);
    else merged.push({ start: start < MIN_CLIPPED_CHARS ? 0 : start, end: reach });
  }
  return merged;
}

/** A long line's start and end, and the first word of trouble between them. */
export function spansWithin(text: string, width: number): Span[] {
  if (text.length <= width) return [{ start: 0, end: text.length }];
  const head = { start: 0, end: Math.ceil(width * 0.7) };
  const tail = { start: text.length - Math.floor(width * 0.3), end: text.length };
  const found = width > 4 * AROUND_ALARM_CHARS ? text.slice(head.end, tail.start).search(ALARM) : -1;
  const at = head.end + found;
  const alarm = found < 0 ? [] : [{ start: at - AROUND_ALARM_CHARS, end: at + AROUND_ALARM_CHARS }];
  return mergedSpans([head, ...alarm, tail], text.length);
}

/** A line as it is shown: its spans exactly, and a marker for each stretch left out. */
export function excerptOf(line: Line, spans: readonly Span[]): string {
  const text = shownText(line);
  const parts = [line.prefix];
  let shown = line.prefix;
  let reached = 0;
  for (const span of spans) {
    const start = safeCut(text, span.start);
    if (start > reached) shown += clipMarker(start - reached);
    reached = safeCut(text, span.end);
    parts.push(text.slice(start, reached));
    shown += parts.at(-1);
  }
  return `${quoteMarker(line, parts)}${shown}${reached < text.length ? clipMarker(text.length - reached) : ''}`;
}
