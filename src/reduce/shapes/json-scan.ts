import type { Span } from '../line.ts';

/** Members past this many are not read, which holds memory level. */
export const MAX_MEMBERS = 200_000;

function depthStep(char: string | undefined): number {
  return char === '{' || char === '[' ? 1 : char === '}' || char === ']' ? -1 : 0;
}

/** The offset of the quote that closes the string opened at `start`, or `limit`. */
function closingQuote(text: string, start: number, limit: number): number {
  for (let at = start + 1; at < limit; at++) {
    if (text[at] === '"') return at;
    if (text[at] === '\\') at++;
  }
  return limit;
}

function pastBlanks(text: string, start: number): number {
  let at = start;
  while (text.charCodeAt(at) <= 32) at++;
  return at;
}

/** How many more brackets a line opens than it closes. */
export function depthChange(text: string): number {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === '"') at = closingQuote(text, at, text.length);
    else depth += depthStep(text[at]);
  }
  return depth;
}

/** Where the value of a member starts: after its key, if it has one. */
export function valueStart(text: string, { start, end }: Span): number {
  if (text[start] !== '"') return start;
  const colon = pastBlanks(text, closingQuote(text, start, end) + 1);
  return text[colon] === ':' ? pastBlanks(text, colon + 1) : start;
}

/**
 * The members of the array or object that opens at `start`, each with its key and comma. Positions matter here and
 * values do not, and a document may be cut off or nested without end, which is why this is not `JSON.parse`.
 */
export function membersOf(text: string, { start, end }: Span): Span[] {
  const members: Span[] = [];
  let from = pastBlanks(text, start + 1);
  let depth = 0;
  let lastSeen = from;
  for (let at = from; at < end && depth >= 0 && members.length < MAX_MEMBERS; at++) {
    const char = text.charAt(at);
    depth += depthStep(char);
    if (char === '"') at = closingQuote(text, at, end - 1);
    else if (char === ',' && depth === 0) {
      members.push({ start: from, end: at + 1 });
      from = pastBlanks(text, at + 1);
    }
    if (char > ' ' && depth >= 0) lastSeen = at + 1;
  }
  return lastSeen > from ? [...members, { start: from, end: lastSeen }] : members;
}

const FIELD = /"([^"\\\n]{1,80})": ?(?:"([^"]{0,200})|([^\s,[\]{}"]{1,40}))/g;

/** Visits every key that has a plain value, at whatever depth. Long strings are cut short. */
export function readJsonFields(text: string, visit: (field: string, value: string) => void): void {
  FIELD.lastIndex = 0;
  for (let found = FIELD.exec(text); found; found = FIELD.exec(text)) {
    visit(found[1] as string, found[2] ?? found[3] ?? '');
  }
}
