import { basename } from 'node:path';
import * as z from 'zod/mini';
import { estimateTokens } from '../../core/token-estimate.ts';
import { extraRequestCost } from '../../cost/costs.ts';
import { costOf, type Prices } from '../../cost/prices.ts';
import { tokenScale } from '../../cost/token-scale.ts';
import { type LedgerRow, ledgerRowSchema } from '../../store/ledger.ts';
import { lifetimePrices, type PricedExchange, priceExchanges } from './carrying.ts';
import { isFetchBack } from './tally.ts';
import { distinctRequests, readThread, requestsOf, type Thread } from './thread.ts';

/** What a session's transcripts say about its ledger rows. */
export const auditSchema = z.object({
  /** Replacements that the model was sent. */
  confirmed: z.number(),
  /** Replacements that the host dropped. They earn nothing. */
  dropped: z.array(ledgerRowSchema),
  savedUsd: z.number(),
  billUsd: z.number(),
  requests: z.number(),
  unpricedRequests: z.number(),
});

export type Audit = z.infer<typeof auditSchema>;

/**
 * The host logs a sweep as a compaction, but without us the context would have gone on, and a warm cache been read.
 * Restores that, and gives what it cost to write the swept context instead.
 */
function undoSweep(exchange: PricedExchange, previous: PricedExchange | undefined): number {
  const { usage, prices, cacheLifetimeMs } = exchange;
  const wasWarm = previous !== undefined && usage.at - previous.usage.at < cacheLifetimeMs;
  exchange.opensContext = false;
  exchange.carryPrice = wasWarm ? prices.cacheRead : prices.cacheWrite;
  return (exchange.inputTokens - usage.cacheRead) * (prices.cacheWrite - exchange.carryPrice);
}

/** A preview names its artifact. A capped read does not, but then its size shows which text was sent. */
function hasArrived({ artifact, baseline, returned }: LedgerRow, text: string): boolean {
  if (artifact !== undefined && text.includes(artifact)) return true;
  const tokens = estimateTokens(text);
  return Math.abs(tokens - returned) < Math.abs(baseline - returned) / 10;
}

/** A fork's request is recorded as the cache writes that would cost the same. No later request carries it. */
function forkCost({ returned }: LedgerRow, nearest: PricedExchange | undefined): number {
  return nearest ? returned * tokenScale(nearest.usage.model) * nearest.prices.cacheWrite : 0;
}

function auditThread(thread: Thread, rows: readonly LedgerRow[], table: Prices, audit: Audit): void {
  const exchanges = priceExchanges(thread.exchanges, table);
  const nextRequest = (row: LedgerRow): number => exchanges.findIndex(({ usage }) => usage.at >= row.at);
  const afterSweeps = new Set(rows.filter(({ op }) => op === 'sweep').map(nextRequest));
  for (const [at, exchange] of exchanges.entries()) {
    if (afterSweeps.has(at)) audit.savedUsd -= undoSweep(exchange, exchanges[at - 1]);
  }
  const lifetimes = lifetimePrices(exchanges);
  const results = new Map(
    [...exchanges.map(({ sent }) => sent), thread.unsent].flatMap((messages, at) =>
      messages.flatMap((message) => message.results.map(({ callId, text }) => [callId, { at, text }] as const)),
    ),
  );
  for (const row of rows) {
    if (row.op === 'fork') {
      audit.savedUsd -= forkCost(row, exchanges[nextRequest(row)] ?? exchanges.at(-1));
      continue;
    }
    const result = row.op === 'sweep' ? undefined : results.get(row.callId ?? '');
    // A spill with no baseline only added text beside the result, so it is a cost whatever the result holds.
    if (row.op === 'spill' && row.baseline > 0) {
      if (!result) continue;
      if (!hasArrived(row, result.text)) {
        audit.dropped.push(row);
        continue;
      }
      audit.confirmed++;
    }
    const at = result?.at ?? nextRequest(row);
    const exchange = exchanges[at];
    if (!exchange) continue;
    const { usage, prices, carryPrice, inputTokens: contextTokens } = exchange;
    // What a sweep takes out was written to the cache long before.
    const price = (lifetimes[at] ?? 0) - (row.op === 'sweep' ? prices.cacheWrite - carryPrice : 0);
    audit.savedUsd += (row.baseline - row.returned) * tokenScale(usage.model) * price;
    if (isFetchBack(row)) audit.savedUsd -= extraRequestCost(contextTokens, prices);
  }
}

/** Checks one session's rows against its transcripts, and prices them by the requests that carried them. */
export function auditSession(paths: readonly string[], rows: readonly LedgerRow[], table: Prices): Audit {
  const audit: Audit = { confirmed: 0, dropped: [], savedUsd: 0, billUsd: 0, requests: 0, unpricedRequests: 0 };
  const requests = paths.flatMap((path) => {
    const thread = readThread(path);
    const agent = /^agent-(.+)\.jsonl$/.exec(basename(path))?.[1];
    const own = rows.filter((row) => row.agent === agent);
    auditThread(thread, own, table, audit);
    return requestsOf(thread);
  });
  for (const usage of distinctRequests(requests)) {
    const cost = costOf(table, usage);
    audit.requests++;
    audit.billUsd += cost ?? 0;
    if (cost === undefined) audit.unpricedRequests++;
  }
  return audit;
}
