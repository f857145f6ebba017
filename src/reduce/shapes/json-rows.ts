import { cutAt } from '../../core/lines.ts';
import { groupedBy, total } from '../../core/lists.ts';
import { extremeRows } from '../extremes.ts';
import { charsIn, type Line, type Span } from '../line.ts';
import { bothEnds } from '../lists.ts';
import { remarkMarker } from '../markers.ts';
import type { OddRecord } from '../odd-records.ts';
import { picksOf, unbroken } from '../plan.ts';
import { select, wholeLine, withGaps } from '../select.ts';
import { membersOf, valueStart } from './json-scan.ts';

/** The keys that name a record, best first. */
const NAME_KEYS = [/^(?:title|subject|summary)$/i, /^(?:\w*name|path|file|key|message)$/i];
const ADDRESS = /^https?:/;
/** A string keeps its quotes where it could be taken for something else. */
const NEEDS_QUOTES = /^"(?:[-\d.e]*"|null"|true"|false"|[[{ ])/;
const MAX_CHARS_READ = 4_000_000;
const MAX_DEPTH = 2;
/** Where not every record can be shown, a row may be this wide. */
const ROW_CHARS = 200;
const MAX_NOTE_CHARS = 400;

/** A field's values, by the number of their record. */
interface Column {
  path: string;
  cells: Map<number, string>;
}

/** Visits each value with the keys that lead to it. Values are copied as written, so no number is rounded. */
function readCells(text: string, member: Span, path: string[], visit: (path: string, cell: string) => void): void {
  const start = valueStart(text, member);
  const inner = text[start] === '{' && path.length <= MAX_DEPTH ? membersOf(text, { start, end: member.end }) : [];
  for (const each of inner) readCells(text, each, [...path, keyOf(text, each)], visit);
  if (inner.length > 0) return;
  const value = text
    .slice(start, member.end)
    .replace(/[\n\t]\s*/g, '')
    .replace(/,$/, '');
  visit(path.join('.') || 'value', value[0] === '"' && !NEEDS_QUOTES.test(value) ? value.slice(1, -1) : value);
}

export function keyOf(text: string, member: Span): string {
  return /"(.*)"/.exec(text.slice(member.start, valueStart(text, member)))?.[1] ?? '';
}

const cellChars = (count: number, room: number): number => Math.floor(Math.max(ROW_CHARS, room / count / 3));
const isAddress = ({ cells }: Column): boolean => ADDRESS.test(cells.values().next().value ?? '');

/** Short values that most records have, and that differ between them, tell most for their room. */
function costOf({ path, cells }: Column, chars: number, count: number): number {
  const values = [...cells.values()];
  const commonest = [...groupedBy(values, String).values()].reduce((most, { length }) => Math.max(most, length), 0);
  const variety = (values.length - commonest + 1) / values.length;
  return (Math.min(chars, 40 * values.length) * path.split('.').length) / variety / (values.length / count) ** 2;
}

/** The columns that fit: the records' names, the fields in which one stands out, then the cheapest, and one address at most. */
function fitting(columns: readonly Column[], odd: readonly OddRecord<Span>[], count: number, room: number): Column[] {
  const address = columns.find(isAddress);
  const ranked = columns
    .filter((column) => column === address || !isAddress(column))
    .map((column) => {
      const chars = total([...column.cells.values()], ({ length }) => Math.min(length, cellChars(count, room))) + count;
      const isOdd = odd.some(({ field }) => `.${column.path}`.endsWith(`.${field}`));
      // A field that most records lack names none of them.
      const name = column.cells.size > count / 2 ? NAME_KEYS.findIndex((pattern) => pattern.test(column.path)) : -1;
      return {
        column,
        chars: chars + column.path.length,
        rank: name >= 0 ? name : isOdd ? 2 : 3,
        cost: costOf(column, chars, count),
      };
    })
    .sort((a, b) => a.rank - b.rank || a.cost - b.cost);
  const [first] = ranked;
  let spare = first && first.rank < 2 && first.chars < room * 0.8 ? room : Math.max(room, ROW_CHARS * count);
  const kept = new Set<Column>();
  for (const { column, chars } of ranked) {
    if (chars > spare && kept.size > 0) continue;
    kept.add(column);
    spare -= chars;
  }
  return columns.filter((column) => kept.has(column));
}

/** Writes like records as tab-separated columns and rows. What must go for want of room is named: columns, then rows. */
export function rowsOf(
  text: string,
  members: readonly Span[],
  odd: readonly OddRecord<Span>[],
  room: number,
): string[] {
  const oddNumbers = odd.map(({ item }) => members.indexOf(item) + 1);
  const read = members.flatMap(({ start }, at) => (start - (members[0]?.start ?? 0) < MAX_CHARS_READ ? at + 1 : []));
  const numbers = [...new Set([...read, ...oddNumbers, members.length])];
  const byPath = new Map<string, Column>();
  for (const number of numbers) {
    const member = members[number - 1] as Span;
    const add = (path: string, cell: string): void =>
      void byPath.set(path, { path, cells: (byPath.get(path)?.cells ?? new Map()).set(number, cell) });
    if (valueStart(text, member) > member.start) add('key', keyOf(text, member));
    readCells(text, member, [], add);
  }
  const all = [...byPath.values()];
  const allFit =
    total(all, ({ path, cells }) => path.length + numbers.length + total([...cells.values()], ({ length }) => length)) <
    room * 0.95;
  const same =
    allFit || numbers.length < members.length
      ? []
      : all.filter(({ cells }) => cells.size === numbers.length && new Set(cells.values()).size === 1);
  const varied = all.filter((column) => !same.includes(column));
  const columns = allFit ? all : fitting(varied, odd, numbers.length, room - 3 * MAX_NOTE_CHARS);
  const notes = [
    ['the same in every item', same.map(({ path, cells }) => `${path}=${cells.get(1)}`)],
    ['columns left out', varied.flatMap((column) => (columns.includes(column) ? [] : column.path))],
  ] as const;
  const head = [
    ...notes.flatMap(([about, list]) =>
      list.length > 0 ? remarkMarker(`${about}: ${cutAt(list.join(', '), MAX_NOTE_CHARS)}`) : [],
    ),
    cutAt(columns.map(({ path }) => path).join('\t'), room / 3),
  ];
  const cellsOf = ({ number }: Pick<Line, 'number'>): string[] => columns.map(({ cells }) => cells.get(number) ?? '');
  // Long values share the room that the others leave.
  const least = cellChars(numbers.length, room);
  const lengths = columns.flatMap(({ cells }) => [...cells.values()].map(({ length }) => length + 1));
  const spare = room * 0.9 - head.join().length - total(lengths, (length) => Math.min(length, least));
  const width = allFit ? room : least + Math.max(0, spare) / lengths.filter((length) => length > least).length;
  const rows = numbers.map((number): Line => {
    const cells = cellsOf({ number }).map((cell) => cutAt(cell, Math.floor(width) || least));
    return { number, prefix: '', text: cells.join('\t') };
  });
  const chars = room - head.join('\n').length;
  const oddRows = oddNumbers.map((number) => rows[numbers.indexOf(number)] as Line);
  const topRows = extremeRows(rows, (row) => cellsOf(row).map((cell) => cell.replaceAll('"', '')));
  const picks = [
    ...picksOf('odd', oddRows, room),
    ...picksOf('head', bothEnds(rows, 3, 1), room),
    ...picksOf('extremes', topRows, room),
    ...unbroken(picksOf('body', rows, room)),
  ];
  // A gap between rows is one word longer than the selector reckons.
  const gapWords = Math.min(chars / 4, 'items '.length * (oddRows.length + topRows.length + 2));
  const budget = { chars: chars - gapWords, allowances: { odd: chars / 4, extremes: chars / 3 } };
  const shown =
    charsIn(rows) <= chars ? rows.map((line) => wholeLine(line)) : [...select(picks, budget, members.length).values()];
  // Items are numbered from 0, as in a path.
  return [...head, ...withGaps(shown, members.length, (first, last) => `[items ${first - 1}-${last - 1}]`)];
}
