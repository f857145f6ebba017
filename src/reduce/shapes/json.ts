import { countedForModel } from '../../core/figures.ts';
import { linkByIndent } from '../headings.ts';
import type { Line, Span } from '../line.ts';
import { type OddRecord, survey, talliesInWords } from '../odd-records.ts';
import { MAX_PICKS, type Pick, type Purpose, type Shape, unbroken } from '../plan.ts';
import { fieldPicks } from './json-fields.ts';
import { depthChange, MAX_MEMBERS, membersOf, readJsonFields, valueStart } from './json-scan.ts';
import { type Document, documentOf } from './spans.ts';

const OPENING = /^(?:[[{]\s*$|\{\s*"|\[\s*[[{"]|\[-?[\d.]+,)/;
const CONTINUATION = /^\s*(?:["[\]{}]|-?\d|true|false|null|$)/;
const SMALL_VALUE_CHARS = 400;
const ODD_RECORD_CHARS = 900;
const LONG_STRING_CHARS = 300;
const MAX_DEPTH = 6;
/** An object with more members than this is a map of like things, and not one thing's fields. */
const MAX_FIELDS = 60;
const MAX_ODD_RECORDS = 20;
const MAX_COLLECTIONS_REMARKED = 3;

interface Outline {
  document: Document;
  picks: Pick[];
  /** For each collection, its records' names and then their other fields. */
  fields: Pick[];
  remarks: string[];
  roomChars: number;
}

function add(outline: Outline, purpose: Purpose, start: number, end: number): void {
  if (outline.picks.length < MAX_PICKS) outline.picks.push(...outline.document.picksFor(purpose, { start, end }));
}

/** A record too big to show whole gives its start, which usually names it, and the part around its odd field. */
function addOdd(outline: Outline, { item: { start, end }, field, value }: OddRecord<Span>): void {
  if (end - start <= ODD_RECORD_CHARS) {
    add(outline, 'odd', start, end);
    return;
  }
  const record = outline.document.text.slice(start, end);
  const written = [`"${field}": "${value}`, `"${field}":"${value}`, `"${field}": ${value}`, `"${field}":${value}`];
  const at = start + Math.max(0, ...written.map((form) => record.indexOf(form)));
  add(outline, 'odd', start, start + ODD_RECORD_CHARS / 4);
  add(outline, 'odd', Math.max(start, at - ODD_RECORD_CHARS / 9), Math.min(end, at + ODD_RECORD_CHARS / 3));
}

function addCollection(
  outline: Outline,
  name: string,
  members: readonly Span[],
  purpose: Purpose,
  depth: number,
): void {
  const { text } = outline.document;
  const { odd, tallies } = survey(members, (member, visit) => {
    const start = valueStart(text, member);
    const value = text.slice(start, member.end);
    if (/^[[{]/.test(value)) readJsonFields(value, visit);
    else visit('value', value.slice(0, 200).replace(/^"|"?,?$/g, ''));
  });
  const count =
    members.length < MAX_MEMBERS
      ? countedForModel(members.length, 'item') + talliesInWords(tallies)
      : `${MAX_MEMBERS} items or more`;
  if (purpose === 'head') outline.remarks.push(name + count);
  for (const record of odd.slice(0, MAX_ODD_RECORDS)) addOdd(outline, record);
  const [first] = members;
  if (first) addValue(outline, first, purpose, depth + 1);
  if (purpose === 'head') outline.fields.push(...fieldPicks(outline.document, members, outline.roomChars));
}

/** Small values go whole. Of a big one go its brackets, its small members first, and an outline of the others. */
function addValue(outline: Outline, member: Span, purpose: Purpose, depth: number): void {
  if (outline.picks.length >= MAX_PICKS) return;
  const { text } = outline.document;
  const start = valueStart(text, member);
  const isContainer = text[start] === '[' || text[start] === '{';
  if (member.end - member.start <= SMALL_VALUE_CHARS || !isContainer || depth >= MAX_DEPTH) {
    const chars = member.end - member.start <= SMALL_VALUE_CHARS ? SMALL_VALUE_CHARS : LONG_STRING_CHARS;
    add(outline, purpose, member.start, Math.min(member.end, member.start + chars));
    if (!isContainer && depth <= 2 && member.end - member.start > chars) addLongString(outline, member);
    return;
  }
  add(outline, purpose, member.start, start + 1);
  const members = membersOf(text, { start, end: member.end });
  const key = text.slice(member.start, Math.min(start, member.start + 60)).trim();
  if (text[start] === '[' ? members.length > 2 : members.length > MAX_FIELDS) {
    addCollection(outline, key && `${key} `, members, purpose, depth);
    return;
  }
  const isSmall = ({ start, end }: Span): number => Number(end - start <= SMALL_VALUE_CHARS);
  for (const inner of members.toSorted((a, b) => isSmall(b) - isSmall(a))) addValue(outline, inner, purpose, depth + 1);
}

/** A long text near the top of a document is what the document was fetched for. */
function addLongString(outline: Outline, { start, end }: Span): void {
  const step = 2 * LONG_STRING_CHARS;
  for (let at = start; at < Math.min(end, start + outline.roomChars); at += step)
    add(outline, 'body', at, Math.min(end, at + step));
}

export const json: Shape = {
  extent(lines, start) {
    if (!OPENING.test(lines[start]?.text ?? '')) return start;
    let depth = 0;
    for (let at = start; at < lines.length; at++) {
      const { text } = lines[at] as Line;
      if (!CONTINUATION.test(text)) return at;
      depth += depthChange(text);
      // Documents in a row, as `jq '.[]'` prints them, are one stretch.
      if (depth <= 0 && !(at > start && lines[at + 1]?.text === '{')) return at + 1;
    }
    return lines.length;
  },

  plan(lines, { maxChars }) {
    const outline: Outline = { document: documentOf(lines), picks: [], fields: [], remarks: [], roomChars: maxChars };
    const { text } = outline.document;
    const starts = [0, ...Array.from(text.matchAll(/\n\}\n(?=\{\n)/g), (found) => found.index + found[0].length)];
    const documents = starts.map((start, at) => ({ start, end: (starts[at + 1] ?? text.length + 1) - 1 }));
    if (documents.length > 2) addCollection(outline, '', documents, 'head', 0);
    else for (const document of documents) addValue(outline, document, 'head', 0);
    add(outline, 'last', Math.max(text.lastIndexOf('\n') + 1, text.length - 80), text.length);
    const spare = outline.picks
      .filter(({ purpose }) => purpose === 'head')
      .map((pick): Pick => ({ ...pick, purpose: 'body' }));
    const rest = Array.from({ length: Math.ceil(Math.min(maxChars, text.length) / SMALL_VALUE_CHARS) }, (_, at) =>
      outline.document.picksFor('body', {
        start: at * SMALL_VALUE_CHARS,
        end: Math.min(text.length, (at + 1) * SMALL_VALUE_CHARS),
      }),
    ).flat();
    linkByIndent(lines, ({ text }) => text.includes('"'));
    return {
      rule: 'json',
      lines,
      picks: [...outline.picks, ...spare, ...outline.fields, ...unbroken(rest)],
      remarks: () => outline.remarks.slice(0, MAX_COLLECTIONS_REMARKED),
    };
  },
};
