import type { LedgerRow } from '../../store/ledger.ts';
import { ledgerDays, readLedgerDay } from './rollup.ts';
import { tallyOf } from './tally.ts';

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
  const days: LedgerRow[][] = [];
  let found = 0;
  for (const day of ledgerDays(home).reverse()) {
    if (found >= limit) break;
    const { records } = readLedgerDay(home, day);
    days.push(records.reverse().sort((a, b) => b.at - a.at));
    found += records.length;
  }
  return days.flat().slice(0, limit).map(eventOf);
}
