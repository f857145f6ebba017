import { countedForModel } from '../../core/figures.ts';
import { linkByIndent } from '../headings.ts';
import type { Line, Span } from '../line.ts';
import { remarkMarker } from '../markers.ts';
import { survey, talliesInWords } from '../odd-records.ts';
import { MAX_PICKS, type Pick, type Purpose, type Shape, unbroken } from '../plan.ts';
import { keyOf, rowsOf } from './json-rows.ts';
import { depthChange, MAX_MEMBERS, membersOf, readJsonFields, valueStart } from './json-scan.ts';
import { type Document, documentOf } from './spans.ts';

const OPENING = /^(?:[[{]\s*$|\{\s*"|\[\s*[[{"]|\[-?[\d.]+,)/;
const CONTINUATION = /^\s*(?:["[\]{}]|-?\d|true|false|null|$)/;
const SMALL_VALUE_CHARS = 400;
const LONG_STRING_CHARS = 300;
const MAX_DEPTH = 6;
/** An object with more members than this is a map of like things, and not one thing's fields. */
const MAX_FIELDS = 60;
const MAX_ODD_RECORDS = 20;
const MAX_COLLECTIONS = 3;
/** Beside a table, the most room that the rest of the document takes. */
const SKELETON_SHARE = 0.25;

interface Outline {
  document: Document;
  picks: Pick[];
  /** The large collections, each waiting for its room. */
  tables: ((room: number) => string[])[];
  remarks: string[];
  roomChars: number;
}

function add({ picks, document }: Outline, purpose: Purpose, span: Span): void {
  if (picks.length < MAX_PICKS) picks.push(...document.picksFor(purpose, span));
}

/** The start of a span, as much as there may be room for, in pieces that can be taken one by one. */
function piecesOf({ start, end }: Span, pieceChars: number, roomChars: number): Span[] {
  const count = Math.ceil(Math.min(end - start, roomChars) / pieceChars);
  const starts = Array.from({ length: count }, (_, at) => start + at * pieceChars);
  return starts.map((from) => ({ start: from, end: Math.min(end, from + pieceChars) }));
}

function addCollection(outline: Outline, path: string, members: readonly Span[], depth: number): void {
  const { text } = outline.document;
  const { odd, tallies } = survey(members, (member, visit) => {
    const value = text.slice(valueStart(text, member), member.end);
    if (/^[[{]/.test(value)) readJsonFields(value, visit);
    else visit('value', value.slice(0, 200).replace(/^"|"?,?$/g, ''));
  });
  const count =
    members.length < MAX_MEMBERS
      ? countedForModel(members.length, 'item') + talliesInWords(tallies)
      : `${MAX_MEMBERS} items or more`;
  const isLarge = (members.at(-1)?.end ?? 0) - (members[0]?.start ?? 0) > outline.roomChars / 2;
  if (isLarge && outline.tables.length < MAX_COLLECTIONS) {
    const title = remarkMarker(
      `${path} has ${count}. As tab-separated rows, numbered from 0; any item can be asked for (--path)`,
    );
    outline.tables.push((room) => [
      title,
      ...rowsOf(text, members, odd.slice(0, MAX_ODD_RECORDS), room - title.length),
    ]);
    return;
  }
  outline.remarks.push(`${path} has ${count}`);
  for (const { item } of odd.slice(0, MAX_ODD_RECORDS)) add(outline, 'odd', item);
  if (members[0]) addValue(outline, members[0], `${path}.*`, depth + 1);
}

/** Small values go whole. Of a big one go its brackets, its small members first, and an outline of the others. */
function addValue(outline: Outline, member: Span, path: string, depth: number): void {
  if (outline.picks.length >= MAX_PICKS) return;
  const { text } = outline.document;
  const start = valueStart(text, member);
  const isContainer = text[start] === '[' || text[start] === '{';
  const isSmall = ({ start, end }: Span): number => Number(end - start <= SMALL_VALUE_CHARS);
  if (isSmall(member) || !isContainer || depth >= MAX_DEPTH) {
    add(outline, 'head', isSmall(member) ? member : { ...member, end: member.start + LONG_STRING_CHARS });
    // A long text near the top of a document is what the document was fetched for.
    if (isSmall(member) || isContainer || depth > 2) return;
    for (const piece of piecesOf(member, 2 * LONG_STRING_CHARS, outline.roomChars)) add(outline, 'body', piece);
    return;
  }
  add(outline, 'head', { ...member, end: start + 1 });
  const members = membersOf(text, { start, end: member.end });
  if (text[start] === '[' ? members.length > 2 : members.length > MAX_FIELDS) {
    addCollection(outline, path, members, depth);
    return;
  }
  for (const inner of members.toSorted((a, b) => isSmall(b) - isSmall(a)))
    addValue(outline, inner, `${path}.${keyOf(text, inner).slice(0, 60) || '*'}`, depth + 1);
}

export const json: Shape = {
  extent(lines, start) {
    if (!OPENING.test(lines[start]?.text ?? '')) return start;
    let depth = 0;
    for (let at = start; at < lines.length; at++) {
      const { text } = lines[at] as Line;
      if (!CONTINUATION.test(text)) return at;
      depth += depthChange(text);
      // Documents in a row, one to a line or as `jq '.[]'` prints them, are one stretch.
      if (depth <= 0 && !(text.endsWith('}') && /^\{(?:"|$)/.test(lines[at + 1]?.text ?? ''))) return at + 1;
    }
    return lines.length;
  },

  plan(lines, { maxChars }) {
    const outline: Outline = { document: documentOf(lines), picks: [], tables: [], remarks: [], roomChars: maxChars };
    const { text, picksFor, ending } = outline.document;
    const starts = [0, ...Array.from(text.matchAll(/\}\n(?=\{)/g), (found) => found.index + found[0].length)];
    const documents = starts.map((start, at) => ({ start, end: (starts[at + 1] ?? text.length + 1) - 1 }));
    if (documents.length > 2) addCollection(outline, 'the series', documents, 0);
    else for (const document of documents) addValue(outline, document, '$', 0);
    const spare = outline.picks
      .filter(({ purpose }) => purpose === 'head')
      .map((pick): Pick => ({ ...pick, purpose: 'body' }));
    const pieces = piecesOf({ start: 0, end: text.length }, SMALL_VALUE_CHARS, maxChars);
    const rest = pieces.flatMap((piece) => picksFor('body', piece));
    const { tables } = outline;
    linkByIndent(lines, ({ text }) => text.includes('"'));
    return {
      rule: 'json',
      lines,
      picks: [...outline.picks, ...ending(80), ...spare, ...(tables.length > 0 ? [] : unbroken(rest))],
      ...(tables.length > 0 && {
        form: 'records as columns and rows',
        labelChars: maxChars * (1 - SKELETON_SHARE),
        table: (room: number) => tables.flatMap((table) => table(room / tables.length)),
      }),
      remarks: () => outline.remarks.slice(0, MAX_COLLECTIONS),
    };
  },
};
