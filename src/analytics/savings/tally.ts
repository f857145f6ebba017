import * as z from 'zod/mini';
import { localDayOf } from '../../core/time.ts';
import { tokenScale } from '../../cost/token-scale.ts';
import type { LedgerRow } from '../../store/ledger.ts';

export const GROUPINGS = ['op', 'day', 'session', 'project', 'rule'] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** A tuple, because a year's rollup holds tens of thousands of them. */
export type Tally = [events: number, baseline: number, returned: number, shortened: number, fetchBacks: number];
export type Groups = Record<Grouping, [key: string, tally: Tally][]>;

const isGroup = (entry: unknown): boolean =>
  Array.isArray(entry) && typeof entry[0] === 'string' && entry[1]?.length === 5 && entry[1].every?.(Number.isFinite);

export const groupsSchema = z.record(
  z.enum(GROUPINGS),
  z.custom<Groups[Grouping]>((groups) => Array.isArray(groups) && groups.every(isGroup)),
);

/** Releases up to 0.2.0 also charged running a shortened command again. */
export function isFetchBack({ op }: LedgerRow): boolean {
  return op === 'fetch-back' || op === 'rerun';
}

/** In the model's own tokens, rounded row by row so that every grouping adds up to the same total. */
export function tallyOf(row: LedgerRow): Tally {
  const scale = tokenScale(row.model);
  const [baseline, returned] = [Math.round(row.baseline * scale), Math.round(row.returned * scale)];
  return [1, baseline, returned, Number(row.op === 'spill' || row.op === 'sweep'), Number(isFetchBack(row))];
}

export const sumOf = (tallies: readonly Tally[]): Tally => tallies.reduce(plus, [0, 0, 0, 0, 0]);

function plus(a: Tally, b: Tally): Tally {
  return [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3], a[4] + b[4]];
}

export function merged(groups: Groups[Grouping]): Groups[Grouping] {
  const sums = new Map<string, Tally>();
  for (const [key, tally] of groups) {
    const sum = sums.get(key);
    sums.set(key, sum ? plus(sum, tally) : tally);
  }
  return [...sums];
}

function keyOf(row: LedgerRow, grouping: Grouping): string {
  return grouping === 'day' ? localDayOf(row.at) : (row[grouping] ?? '(none)');
}

export function groupsOf(rows: readonly LedgerRow[], count: (row: LedgerRow) => Tally = tallyOf): Groups {
  const counted = rows.map((row) => ({ row, tally: count(row) }));
  const by = (grouping: Grouping): Groups[Grouping] =>
    merged(counted.map(({ row, tally }) => [keyOf(row, grouping), tally]));
  return { op: by('op'), day: by('day'), session: by('session'), project: by('project'), rule: by('rule') };
}
