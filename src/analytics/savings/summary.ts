import type { Runtime } from '../../config/runtime.ts';
import { percentOf, roundedUsd } from '../../core/figures.ts';
import { total } from '../../core/lists.ts';
import { dayOf } from '../../core/time.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import type { LedgerRow } from '../../store/ledger.ts';
import type { Audit } from './audit.ts';
import { type AuditEffort, currentAudits } from './audit-cache.ts';
import { compareHoldout, type HoldoutComparison } from './holdout.ts';
import { LEVERS, type Lever } from './levers.ts';
import { currentRollup, type LedgerDay, readLedgerDay, sessionRows } from './rollup.ts';
import { type Grouping, type Groups, groupsOf, merged, sumOf, type Tally, tallyOf } from './tally.ts';

/** About a tenth of a second's reading: enough to keep up with daily use. */
export const QUICK_AUDIT_BYTES = 4_000_000;

interface SavingsQuery {
  /** Milliseconds since the epoch. */
  since?: number;
  session?: string;
  by?: Grouping;
  /** How much transcript to read now. Without it, only what earlier reports found is used. */
  audit?: AuditEffort;
}

/** Tokens are estimates, in the scale of the model that was in use. */
interface SavingsFigures {
  events: number;
  /** What the host would have sent. */
  baseline_tokens: number;
  /** What the model was sent, with everything we added and everything it fetched back. */
  returned_tokens: number;
  /** May be negative. */
  saved_tokens: number;
  saved_pct: number;
  shortened: number;
  /** Fetches of stored output. */
  fetch_backs: number;
}

/** From the transcripts of the sessions that the query touches, each taken whole. */
export interface BillFigures {
  sessions: number;
  confirmed: number;
  /** Replacements that did not reach the model. */
  dropped: number;
  paid_usd: number;
  saved_usd: number;
  /** Of what those sessions would have cost without us. */
  saved_pct: number;
  /** The parts of `saved_usd`. `other` is what memories, recall and saving checkpoints cost. */
  saved_usd_by_lever: Record<Lever | 'other', number>;
  /** Their cost is estimated from similar models. */
  unpriced_requests: number;
  /** Their saving counts each token once, not in each request that carried it. */
  sessions_without_transcript: number;
}

export interface SavingsSummary extends SavingsFigures {
  sessions: number;
  /** Days in order; any other grouping by its saving, largest first. */
  groups?: (SavingsFigures & { key: string })[];
  bill?: BillFigures;
  /** Sessions with transcript still to be read. */
  unverified_sessions: number;
  holdout?: HoldoutComparison;
  /** Torn or foreign lines in the ledger. */
  skipped_lines: number;
}

function figuresOf([events, baseline, returned, shortened, fetchBacks]: Tally): SavingsFigures {
  return {
    events,
    baseline_tokens: baseline,
    returned_tokens: returned,
    saved_tokens: baseline - returned,
    saved_pct: percentOf(baseline - returned, baseline),
    shortened,
    fetch_backs: fetchBacks,
  };
}

function splitByLever(audits: readonly Audit[], savedUsd: number): BillFigures['saved_usd_by_lever'] {
  // An audit that version 0.1.0 kept names no lever, and nearly all that it found was from shortening.
  const parts = audits.map((audit) => audit.byLever ?? ({ shortening: audit.savedUsd } as Record<string, number>));
  const sums = LEVERS.map((lever) => [lever, total(parts, (part) => part[lever] ?? 0)] as const);
  const all = [...sums, ['other', savedUsd - total(sums, ([, usd]) => usd)] as const];
  return Object.fromEntries(all.map(([name, usd]) => [name, roundedUsd(usd)])) as BillFigures['saved_usd_by_lever'];
}

function billOf(audits: readonly Audit[]): BillFigures | undefined {
  const read = audits.filter(({ requests }) => requests > 0);
  if (read.length === 0) return undefined;
  const [paid, saved] = [total(read, ({ billUsd }) => billUsd), total(read, ({ savedUsd }) => savedUsd)];
  return {
    sessions: read.length,
    confirmed: total(read, ({ confirmed }) => confirmed),
    dropped: total(read, ({ dropped }) => dropped.length),
    paid_usd: roundedUsd(paid),
    saved_usd: roundedUsd(saved),
    saved_pct: percentOf(saved, paid + saved),
    saved_usd_by_lever: splitByLever(read, saved),
    sessions_without_transcript: read.filter(({ hasNoTranscript }) => hasNoTranscript).length,
    unpriced_requests: total(read, ({ unpricedRequests }) => unpricedRequests),
  };
}

/** Takes back what a dropped replacement was credited with: the model got the whole baseline. */
function reversalOf(row: LedgerRow): Tally {
  const [, baseline, returned] = tallyOf(row);
  return [0, 0, baseline - returned, -1, 0];
}

/** The rollup serves whole days; the ledger is read only for one session, or for the day that `since` cuts. */
function selectGroups(home: string, days: readonly LedgerDay[], { since, session }: SavingsQuery): Groups[] {
  const fromRows = (rows: LedgerRow[]): Groups => groupsOf(rows.filter(({ at }) => at >= (since ?? at)));
  const firstDay = since === undefined ? '' : dayOf(since);
  const wanted = days.filter(({ day }) => day >= firstDay);
  if (session !== undefined) return [fromRows(sessionRows(home, wanted, session))];
  return wanted.map(({ day, groups }) => (day === firstDay ? fromRows(readLedgerDay(home, day).records) : groups));
}

function listGroups(parts: readonly Groups[], by: Grouping): SavingsSummary['groups'] {
  return merged(parts.flatMap((groups) => groups[by]))
    .map(([key, tally]) => ({ key, ...figuresOf(tally) }))
    .sort((a, b) => (by === 'day' ? 0 : b.saved_tokens - a.saved_tokens) || (a.key < b.key ? -1 : 1));
}

/** The net saving in the ledger. Its fields are those of `spillway stats --json`. */
export function summariseSavings(runtime: Runtime, query: SavingsQuery = {}): SavingsSummary {
  const days = currentRollup(runtime);
  const selected = selectGroups(runtime.home, days, query);
  const sessions = new Set(selected.flatMap((groups) => groups.session.map(([session]) => session)));
  const { bySession, waiting } = currentAudits(runtime, days, sessions, query.audit);
  const audits = [...bySession.values()];
  const dropped = audits.flatMap((audit) => audit.dropped).filter(({ at }) => at >= (query.since ?? at));
  const parts = [...selected, groupsOf(dropped, reversalOf)];
  return {
    ...figuresOf(sumOf(parts.flatMap((groups) => groups.op.map(([, tally]) => tally)))),
    sessions: sessions.size,
    groups: query.by && listGroups(parts, query.by),
    bill: billOf(audits),
    unverified_sessions: waiting,
    holdout: compareHoldout(days, sessions, bySession),
    skipped_lines: total(days, ({ skipped }) => skipped),
  };
}

/** The net saving in dollars of each of some sessions, where it is known. */
export function savedBySession(runtime: Runtime, sessions: Set<string>, effort: AuditEffort): Map<string, number> {
  const { bySession } = currentAudits(runtime, currentRollup(runtime), sessions, effort);
  return new Map([...bySession].map(([session, { savedUsd }]) => [session, savedUsd]));
}

/** The dollars that one session has saved so far, for a status line. Undefined until its transcript shows a request. */
export function sessionSaving(runtime: SessionRuntime, session: string): number | undefined {
  const { reader, settings } = runtime;
  if (!reader || !settings.trackSavings) return undefined;
  const effort = { readers: [reader], maxBytes: Number.POSITIVE_INFINITY, isRough: true };
  return savedBySession(runtime, new Set([session]), effort).get(session);
}
