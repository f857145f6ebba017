import { groupedBy } from '../../core/lists.ts';
import type { Span } from '../line.ts';
import { inTurns } from '../lists.ts';
import { MAX_PICKS, type Pick, type Purpose } from '../plan.ts';
import { membersOf, valueStart } from './json-scan.ts';
import type { Document } from './spans.ts';

/** The keys that name a record, best first. */
const NAME_KEYS = [/^(?:title|subject|summary)$/i, /^(?:\w*name|path|file|key|message)$/i, /^(?:number|id|\w*_id)$/i];
const ADDRESS = /^"(?:https?:|[\w+/]{16,}=*")/;
const MAX_RECORDS = 1000;
const MAX_DEPTH = 2;
const MAX_FIELD_CHARS = 200;
const MAX_FIELDS_PER_RECORD = 100;
const TOP_RECORDS = 5;

interface Field extends Span {
  record: number;
  /** With the keys that lead to it. */
  path: string;
  key: string;
  depth: number;
  value: string;
}

/** The fields with a plain or short value. A record that is itself such a value, or that has a key, is named by that. */
function fieldsIn(text: string, member: Span, record: number, above = '', depth = 0): Field[] {
  const start = valueStart(text, member);
  const key = depth === 0 ? 'name' : (/"([^"]*)"/.exec(text.slice(member.start, start))?.[1] ?? '');
  const path = `${above}.${key}`;
  const fieldUpTo = (end: number): Field => ({
    start: member.start,
    end,
    record,
    path,
    key,
    depth,
    value: text.slice(depth === 0 ? member.start : start, end),
  });
  if (text[start] !== '{') return [fieldUpTo(Math.min(member.end, member.start + MAX_FIELD_CHARS))];
  const inner = depth < MAX_DEPTH ? membersOf(text, { start, end: member.end }).slice(0, MAX_FIELDS_PER_RECORD) : [];
  const own = depth === 0 && start > member.start ? [fieldUpTo(start + 1)] : [];
  return [...own, ...inner.flatMap((each) => fieldsIn(text, each, record, path, depth + 1))];
}

/** How often each of a column's distinct values occurs. */
function countsIn(column: readonly Field[]): number[] {
  return [...groupedBy(column, ({ value }) => value).values()].map(({ length }) => length);
}

function nameRank([field]: readonly Field[]): number {
  const rank = NAME_KEYS.findIndex((pattern) => pattern.test(field?.key ?? ''));
  return field?.depth === 0 ? -1 : rank < 0 ? NAME_KEYS.length : rank;
}

/** Short values that differ between records tell most for their room, and addresses and opaque ids least. */
function costOf(column: readonly Field[], counts: readonly number[]): number {
  const chars = column.reduce((sum, { start, end }) => sum + end - start, 0) / column.length;
  const variety = (column.length - Math.max(...counts) + 1) / column.length;
  return (chars * (column[0]?.depth ?? 1) * (ADDRESS.test(column[0]?.value ?? '') ? 10 : 1)) / variety;
}

/** Every record's name, then the records with the greatest numbers, then the other fields, each for all records. */
export function fieldPicks(document: Document, records: readonly Span[], roomChars: number): Pick[] {
  const read = records.slice(0, Math.min(MAX_RECORDS, Math.ceil(roomChars / 10)));
  const fields = read.flatMap((record, at) => fieldsIn(document.text, record, at));
  const columns = [...groupedBy(fields, ({ path }) => path).values()]
    .map((column) => {
      const counts = countsIn(column);
      return { column, distinct: counts.length, cost: costOf(column, counts) };
    })
    .filter(({ distinct }) => distinct > 1)
    .sort((a, b) => a.cost - b.cost);
  const [names = []] = columns
    .filter(({ distinct }) => distinct > read.length / 2)
    .map(({ column }) => column)
    .sort((a, b) => nameRank(a) - nameRank(b));
  const named = new Map(names.map((field) => [field.record, document.picksFor('outline', field)]));
  // A field never appears without its record's name, or it would be read as the record's above.
  const picksFor = (purpose: Purpose, field: Field): Pick[] => {
    const needs = named.get(field.record)?.[0];
    return needs ? document.picksFor(purpose, field).map((pick) => ({ ...pick, needs })) : [];
  };
  const others = columns.map(({ column }) => column).filter((column) => column !== names);
  const greatest = others.map((column) =>
    column
      .filter(({ value }) => /^-?\d/.test(value))
      .sort((a, b) => Number.parseFloat(b.value) - Number.parseFloat(a.value))
      .slice(0, TOP_RECORDS),
  );
  return [
    ...[...named.values()].flat(),
    ...inTurns(greatest, MAX_PICKS).flatMap((field) => picksFor('extremes', field)),
    ...others
      .flat()
      .slice(0, MAX_PICKS)
      .flatMap((field) => picksFor('body', field)),
  ];
}
