import { groupedBy, total } from '../core/lists.ts';
import { ALARM } from './alarm.ts';
import { smallestFirst, spreadOver } from './lists.ts';

/** Calls `visit` with each field of a record. Iterating instead takes half as long again over a large document. */
export type FieldReader<Item> = (item: Item, visit: (field: string | number, value: string) => void) => void;

export interface OddRecord<Item> {
  item: Item;
  field: string | number;
  value: string;
}

interface Survey<Item> {
  /** The oddest first. */
  odd: OddRecord<Item>[];
  /** For each field that takes only a few values, how often it takes each. */
  tallies: Map<string | number, Map<string, number>>;
}

/** What is usual for one field. */
interface Norm {
  /** Present when the field takes a few values again and again. */
  tally?: Map<string, number>;
  /** The share of records below which one of those values is rare: well under that of any usual value. */
  rareShare: number;
  /** Present when the field is nearly always a number. */
  range?: { low: number; high: number };
  isRare: boolean;
  isAlwaysFilled: boolean;
  mayAlarm: boolean;
}

const SAMPLE_RECORDS = 200;
const MIN_RECORDS = 12;
const RARE_SHARE = 0.04;
const ALARMING_SHARE = 0.25;
const MAX_CATEGORIES = 16;
const MAX_REASONS = 500;
const EXAMPLES_PER_REASON = 5;
/** How many times the usual spread a number must lie outside it. */
const OUTLIER_SPREADS = 4;
const QUANTITY = /^[($]?(-?\d+(?:\.\d+)?)(?:ms|[s%])?[,)]?$/;
const MOMENT = /\d:\d\d|\d{4}-\d\d/;
const EMPTY = /^(?:|null|NULL|NaN|None|N\/A)$/;

function quantityOf(value: string): number {
  const plain = value === '' ? Number.NaN : Number(value);
  return Number.isNaN(plain) ? Number(QUANTITY.exec(value)?.[1]) : plain;
}

function rangeOf(values: readonly string[]): Norm['range'] {
  if (!QUANTITY.test(values[0] ?? '') && !QUANTITY.test(values.at(-1) ?? '')) return undefined;
  const numbers = Float64Array.from(values.map(quantityOf).filter(Number.isFinite)).sort();
  if (numbers.length < values.length * (1 - RARE_SHARE)) return undefined;
  const trim = Math.ceil(numbers.length * RARE_SHARE);
  const low = numbers[trim] ?? 0;
  const high = numbers.at(-1 - trim) ?? 0;
  const margin = OUTLIER_SPREADS * Math.max(high - low, Math.abs(high) / 4, 1);
  return { low: low >= 0 ? Math.max(0, low - margin) : low - margin, high: high + margin };
}

function normOf(values: readonly string[], records: number): Norm {
  const few = Math.max(1, values.length * RARE_SHARE);
  const usual = Array.from(groupedBy(values, String).values(), ({ length }) => length).filter((count) => count > few);
  const unusual = values.length - total(usual, Number);
  const isCategory = usual.length > 0 && unusual <= Math.max(2, 2 * few) && !MOMENT.test(values[0] ?? '');
  const probe = spreadOver(values, 25);
  return {
    tally: isCategory && values.length >= MIN_RECORDS ? new Map() : undefined,
    rareShare: isCategory ? Math.min(RARE_SHARE, Math.min(...usual) / records / 5) : RARE_SHARE,
    range: values.length >= MIN_RECORDS ? rangeOf(values) : undefined,
    isRare: values.length <= Math.max(1, records * RARE_SHARE),
    isAlwaysFilled: probe.filter((value) => EMPTY.test(value)).length <= 1,
    mayAlarm: probe.some((value) => value.includes(' ')) && probe.filter((value) => ALARM.test(value)).length <= 2,
  };
}

function normsOf<Item>(items: readonly Item[], readFields: FieldReader<Item>): Map<string | number, Norm> {
  const sample = spreadOver(items, SAMPLE_RECORDS);
  const columns = new Map<string | number, string[]>();
  for (const item of sample) {
    readFields(item, (field, value) => {
      const column = columns.get(field);
      if (column) column.push(value);
      else columns.set(field, [value]);
    });
  }
  return new Map([...columns].map(([field, values]) => [field, normOf(values, sample.length)]));
}

/** Why a value may be odd. Whether it is depends on how many records share the reason. */
function reasonFor(value: string, norm: Norm | undefined): string | undefined {
  if (!norm || norm.isRare) return 'present';
  if (norm.tally) {
    const count = (norm.tally.get(value) ?? 0) + 1;
    if (count > 1 || norm.tally.size < MAX_REASONS) norm.tally.set(value, count);
    return count <= EXAMPLES_PER_REASON ? `=${value}` : undefined;
  }
  if (norm.range) {
    const quantity = quantityOf(value);
    if (Number.isNaN(quantity)) return 'no number';
    return quantity < norm.range.low ? 'low' : quantity > norm.range.high ? 'high' : undefined;
  }
  if (norm.isAlwaysFilled && value.length <= 4 && EMPTY.test(value)) return 'empty';
  return norm.mayAlarm && ALARM.test(value) ? 'alarm' : undefined;
}

/** Learns what is usual from a sample, then finds the records with a rare field, a rare value or a far-out number. */
export function survey<Item>(items: readonly Item[], readFields: FieldReader<Item>): Survey<Item> {
  if (items.length < MIN_RECORDS) return { odd: [], tallies: new Map() };
  const norms = normsOf(items, readFields);
  const byReason = new Map<string, OddRecord<Item>[]>();
  for (const item of items) {
    readFields(item, (field, value) => {
      const reason = reasonFor(value, norms.get(field));
      if (reason === undefined) return;
      const key = `${field} ${reason}`;
      const records = byReason.get(key);
      if (records) records.push({ item, field, value });
      else if (byReason.size < MAX_REASONS) byReason.set(key, [{ item, field, value }]);
    });
  }

  const isAlarming = ({ field, value }: OddRecord<Item>): boolean => ALARM.test(`${field} ${value.slice(0, 200)}`);
  const countOf = ([first, ...rest]: OddRecord<Item>[]): number =>
    (first && norms.get(first.field)?.tally?.get(first.value)) ?? rest.length + 1;
  const shareAllowed = (record: OddRecord<Item>): number =>
    isAlarming(record) ? ALARMING_SHARE : (norms.get(record.field)?.rareShare ?? RARE_SHARE);
  const reasons = smallestFirst(byReason.values()).filter(
    (records) => countOf(records) <= Math.max(1, items.length * shareAllowed(records[0] as OddRecord<Item>)),
  );
  const scores = new Map<Item, { record: OddRecord<Item>; score: number }>();
  for (const records of reasons) {
    const farthestFirst = records.toSorted(
      (a, b) => Math.abs(quantityOf(b.value)) - Math.abs(quantityOf(a.value)) || 0,
    );
    for (const [turn, record] of farthestFirst.slice(0, EXAMPLES_PER_REASON).entries()) {
      const score = (isAlarming(record) ? 4 : 1) / Math.sqrt(countOf(records)) / (1 + turn);
      const earlier = scores.get(record.item);
      scores.set(record.item, { record: earlier?.record ?? record, score: score + (earlier?.score ?? 0) });
    }
  }
  const tallies: Survey<Item>['tallies'] = new Map();
  for (const [field, { tally }] of norms) {
    if (tally && tally.size > 1 && tally.size <= MAX_CATEGORIES) tallies.set(field, tally);
  }
  return { odd: [...scores.values()].sort((a, b) => b.score - a.score).map(({ record }) => record), tallies };
}

const MAX_TALLY_CHARS = 240;

/** Such as `; state: done 899, stalled 1`, for the fields with the most lopsided counts. */
export function talliesInWords(tallies: Survey<unknown>['tallies']): string {
  const rarest = (tally: Map<string, number>): number => Math.min(...tally.values());
  let words = '';
  for (const [field, tally] of [...tallies].sort(([, a], [, b]) => rarest(a) - rarest(b)).slice(0, 3)) {
    const counts = [...tally].sort(([, a], [, b]) => b - a).map(([value, count]) => `${value || '""'} ×${count}`);
    const more = `; ${field}: ${counts.join(', ')}`;
    if (words.length + more.length <= MAX_TALLY_CHARS) words += more;
  }
  return words;
}
