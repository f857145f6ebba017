import { roundedUsd } from '../../core/figures.ts';
import { total } from '../../core/lists.ts';
import type { Audit } from './audit.ts';
import type { LedgerDay } from './rollup.ts';

export interface HoldoutGroup {
  sessions: number;
  /** Those whose transcript was read. The figures below are theirs, and null while there are too few. */
  priced_sessions: number;
  mean_usd: number | null;
  /** The standard error of that mean. */
  mean_usd_error: number | null;
  mean_requests: number | null;
}

export interface HoldoutComparison {
  held_out: HoldoutGroup;
  treated: HoldoutGroup;
}

function groupOf(sessions: readonly string[], audits: ReadonlyMap<string, Audit>): HoldoutGroup {
  const priced = sessions.flatMap((session) => audits.get(session) ?? []).filter(({ billUsd }) => billUsd > 0);
  const count = priced.length;
  const mean = total(priced, ({ billUsd }) => billUsd) / count;
  const variance = total(priced, ({ billUsd }) => (billUsd - mean) ** 2) / (count - 1);
  return {
    sessions: sessions.length,
    priced_sessions: count,
    mean_usd: count > 0 ? roundedUsd(mean) : null,
    mean_usd_error: count > 1 ? roundedUsd(Math.sqrt(variance / count)) : null,
    mean_requests: count > 0 ? Math.round(total(priced, ({ requests }) => requests) / count) : null,
  };
}

/** Compares the held-out among `sessions` with the others of the same days, from the first held-out day to the last. */
export function compareHoldout(
  days: readonly LedgerDay[],
  sessions: ReadonlySet<string>,
  audits: ReadonlyMap<string, Audit>,
): HoldoutComparison | undefined {
  const heldOut = new Set(days.flatMap((day) => day.heldOut).filter((session) => sessions.has(session)));
  if (heldOut.size === 0) return undefined;
  const hasHoldout = (day: LedgerDay): boolean => day.heldOut.some((session) => heldOut.has(session));
  const trial = days.slice(days.findIndex(hasHoldout), days.findLastIndex(hasHoldout) + 1);
  const inTrial = new Set(trial.flatMap(({ groups }) => groups.session.map(([session]) => session)));
  const treated = [...inTrial].filter((session) => sessions.has(session) && !heldOut.has(session));
  return { held_out: groupOf([...heldOut], audits), treated: groupOf(treated, audits) };
}
