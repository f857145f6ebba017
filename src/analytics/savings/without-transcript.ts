import { extraRequestCost } from '../../cost/costs.ts';
import type { Prices } from '../../cost/prices.ts';
import { tokenScale } from '../../cost/token-scale.ts';
import type { LedgerRow } from '../../store/ledger.ts';
import { type Audit, addToBill, credit, leverOfText, newAudit } from './audit.ts';
import { priceRequests } from './carrying.ts';
import { isFetchBack } from './tally.ts';

/**
 * Prices a session of which the host kept no transcript, from the usage of its turns. Nothing shows how many requests
 * carried a token, so each counts once: a tool's definition as a read from the cache, and any other text as a write.
 */
export function auditWithoutTranscript(rows: readonly LedgerRow[], table: Prices): Audit | undefined {
  // A turn's counts are those of many requests, so its size must not pick the rates for a long context.
  const usages = rows.flatMap(({ op, at, model = '', usage }) =>
    op === 'turn' && usage ? { ...usage, at, model, context: usage.input + 1, fast: false, sidechain: false } : [],
  );
  const requests = usages.map((usage) => ({ usage, startedAt: usage.at }));
  const turns = priceRequests(requests, table);
  const last = turns.at(-1);
  if (!last) return undefined;
  const audit = { ...newAudit(), hasNoTranscript: true };
  addToBill(audit, usages, table);
  for (const row of rows.filter(({ op }) => op !== 'turn')) {
    const { usage, prices } = turns.find(({ startedAt }) => startedAt >= row.at) ?? last;
    const tokens = (row.baseline - row.returned) * tokenScale(usage.model);
    const request = isFetchBack(row) ? extraRequestCost(usage.cacheWrite5m + usage.cacheWrite1h, prices) : 0;
    if (row.op === 'defer') credit(audit, 'deferred_tools', tokens * prices.cacheRead);
    else credit(audit, leverOfText(row), tokens * prices.cacheWrite - request);
  }
  return audit;
}
