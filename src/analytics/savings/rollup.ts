import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../../config/runtime.ts';
import { type LogContents, namesIn, readLog, writeAtomically } from '../../store/files.ts';
import { ledgerFolder } from '../../store/layout.ts';
import { type LedgerRow, ledgerRowSchema } from '../../store/ledger.ts';
import { keepDerived, recallDerived } from '../derived.ts';
import { groupsOf, groupsSchema, tallyOf } from './tally.ts';

const ledgerDaySchema = z.object({
  /** The UTC date that names the ledger file. */
  day: z.string(),
  /** Changes when the file does, or the time zone in which its rows were dated. */
  stamp: z.string(),
  skipped: z.number(),
  groups: groupsSchema,
  /** The transcript of each session that has one. */
  transcripts: z.array(z.tuple([z.string(), z.string()])),
  heldOut: z.array(z.string()),
});
const rollupSchema = z.object({ version: z.literal(1), days: z.array(ledgerDaySchema) });

export type LedgerDay = z.infer<typeof ledgerDaySchema>;

const rollupPath = (home: string): string => join(home, 'stats.json');
const dayPath = (home: string, day: string): string => join(ledgerFolder(home), `${day}.jsonl`);

/** The days that have a ledger file, oldest first. */
function ledgerDays(home: string): string[] {
  return namesIn(ledgerFolder(home))
    .flatMap((name) => /^(\d{4}-\d\d-\d\d)\.jsonl$/.exec(name)?.[1] ?? [])
    .sort();
}

export function readLedgerDay(home: string, day: string): LogContents<LedgerRow> {
  return readLog(dayPath(home, day), ledgerRowSchema);
}

/** Opens only the files in which the rollup has seen the session. */
export function sessionRows(home: string, days: readonly LedgerDay[], session: string): LedgerRow[] {
  return days
    .filter(({ groups }) => groups.session.some(([key]) => key === session))
    .flatMap(({ day }) => readLedgerDay(home, day).records)
    .filter((row) => row.session === session);
}

function rollUp(home: string, known: readonly LedgerDay[]): LedgerDay[] {
  const byDay = new Map(known.map((entry) => [entry.day, entry]));
  return ledgerDays(home).map((day) => {
    // Taken before the rows are read, so that a row appended meanwhile leaves the entry stale and not short.
    const { size, mtimeMs } = statSync(dayPath(home, day));
    const stamp = `${size} ${mtimeMs} ${new Date(day).getTimezoneOffset()}`;
    const entry = byDay.get(day);
    if (entry?.stamp === stamp) return entry;
    const { records, skipped } = readLedgerDay(home, day);
    const transcripts = new Map(records.flatMap((row) => (row.transcript ? [[row.session, row.transcript]] : [])));
    const heldOut = records.filter((row) => row.op === 'holdout').map((row) => row.session);
    return { day, stamp, skipped, groups: groupsOf(records), transcripts: [...transcripts], heldOut };
  });
}

/** The ledger's sums by day. Only files that changed since `stats.json` was written are read. */
export function currentRollup(runtime: Runtime): LedgerDay[] {
  const known = recallDerived(rollupPath(runtime.home), rollupSchema)?.days ?? [];
  const days = rollUp(runtime.home, known);
  const hasChanged = days.length !== known.length || days.some((entry, at) => entry !== known[at]);
  if (hasChanged) keepDerived(runtime, rollupPath(runtime.home), { version: 1, days });
  return days;
}

/** Writes `stats.json` anew from the ledger alone. */
export function rebuildRollup({ home }: Runtime): void {
  writeAtomically(rollupPath(home), JSON.stringify({ version: 1, days: rollUp(home, []) }));
}

interface SavingsEvent extends Pick<LedgerRow, 'at' | 'op' | 'session' | 'project' | 'tool' | 'rule' | 'artifact'> {
  baseline_tokens: number;
  returned_tokens: number;
  saved_tokens: number;
}

function eventOf(row: LedgerRow): SavingsEvent {
  const { at, op, session, project, tool, rule, artifact } = row;
  const [, baseline, returned] = tallyOf(row);
  const tokens = { baseline_tokens: baseline, returned_tokens: returned, saved_tokens: baseline - returned };
  return { at, op, session, project, tool, rule, artifact, ...tokens };
}

/** The latest rows of the ledger as they were recorded, newest first. */
export function recentEvents(home: string, limit: number): SavingsEvent[] {
  let rows: LedgerRow[] = [];
  for (const day of ledgerDays(home).reverse())
    if (rows.length < limit) rows = rows.concat(readLedgerDay(home, day).records.reverse());
  rows.sort((a, b) => b.at - a.at);
  return rows.slice(0, limit).map(eventOf);
}
