import { countedForModel } from '../../core/figures.ts';
import type { Line, Span } from '../line.ts';
import { type OddRecord, survey, talliesInWords } from '../odd-records.ts';
import { MAX_PICKS, type Pick, type Purse, type Shape } from '../plan.ts';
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
  remarks: string[];
}

function add(outline: Outline, purse: Purse, start: number, end: number): void {
  if (outline.picks.length < MAX_PICKS) outline.picks.push(...outline.document.picksFor(purse, { start, end }));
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

function addCollection(outline: Outline, name: string, members: readonly Span[], purse: Purse, depth: number): void {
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
  if (purse === 'head') outline.remarks.push(name + count);
  for (const record of odd.slice(0, MAX_ODD_RECORDS)) addOdd(outline, record);
  const [first, ...rest] = members;
  if (first) addValue(outline, first, purse, depth + 1);
  if (purse !== 'head') return;
  for (const member of rest.slice(0, 40)) addValue(outline, member, 'sample', depth + 1);
}

/** Small values go whole. Of a big one go its brackets, its small members first, and an outline of the others. */
function addValue(outline: Outline, member: Span, purse: Purse, depth: number): void {
  if (outline.picks.length >= MAX_PICKS) return;
  const { text } = outline.document;
  const start = valueStart(text, member);
  const isContainer = text[start] === '[' || text[start] === '{';
  if (member.end - member.start <= SMALL_VALUE_CHARS || !isContainer || depth >= MAX_DEPTH) {
    const chars = member.end - member.start <= SMALL_VALUE_CHARS ? SMALL_VALUE_CHARS : LONG_STRING_CHARS;
    add(outline, purse, member.start, Math.min(member.end, member.start + chars));
    if (!isContainer && depth <= 2 && member.end - member.start > chars) addLongString(outline, member);
    return;
  }
  add(outline, purse, member.start, start + 1);
  const members = membersOf(text, { start, end: member.end });
  const key = text.slice(member.start, Math.min(start, member.start + 60)).trim();
  if (text[start] === '[' ? members.length > 2 : members.length > MAX_FIELDS) {
    addCollection(outline, key && `${key} `, members, purse, depth);
    return;
  }
  const isSmall = ({ start, end }: Span): number => Number(end - start <= SMALL_VALUE_CHARS);
  for (const inner of members.toSorted((a, b) => isSmall(b) - isSmall(a))) addValue(outline, inner, purse, depth + 1);
}

/** A long text near the top of a document is what the document was fetched for. */
function addLongString(outline: Outline, { start, end }: Span): void {
  const step = 2 * LONG_STRING_CHARS;
  for (let at = start; at < Math.min(end, start + 5 * step); at += step)
    add(outline, 'sample', at, Math.min(end, at + step));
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

  plan(lines) {
    const outline: Outline = { document: documentOf(lines), picks: [], remarks: [] };
    const { text } = outline.document;
    const starts = [0, ...Array.from(text.matchAll(/\n\}\n(?=\{\n)/g), (found) => found.index + found[0].length)];
    const documents = starts.map((start, at) => ({ start, end: (starts[at + 1] ?? text.length + 1) - 1 }));
    if (documents.length > 2) addCollection(outline, '', documents, 'head', 0);
    else for (const document of documents) addValue(outline, document, 'head', 0);
    add(outline, 'ending', Math.max(text.lastIndexOf('\n') + 1, text.length - 80), text.length);
    const spare = outline.picks
      .filter(({ purse }) => purse === 'head')
      .map((pick): Pick => ({ ...pick, purse: 'rare' }));
    return {
      rule: 'json',
      lines,
      picks: [...outline.picks, ...spare],
      remark: () => outline.remarks.slice(0, MAX_COLLECTIONS_REMARKED).join('. ') || undefined,
    };
  },
};
