import { basename } from 'node:path';
import * as z from 'zod/mini';
import { extraRequestCost } from '../../compression/policy/costs.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import { type LedgerRow, ledgerRowSchema } from '../../store/ledger.ts';
import { costOf, type Prices } from '../prices.ts';
import { tokenScale } from '../token-scale.ts';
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

/** A sweep changes history, so the next request writes what a warm cache would have let it read. */
function rewriteCost(exchange: PricedExchange, previous: PricedExchange | undefined): number {
  const { usage, prices, cacheLifetimeMs } = exchange;
  const wasWarm = previous !== undefined && usage.at - previous.usage.at < cacheLifetimeMs;
  return wasWarm ? (exchange.contextTokens - usage.cacheRead) * (prices.cacheWrite - prices.cacheRead) : 0;
}

/** A preview names its artifact. A capped read does not, but then its size shows which text was sent. */
function hasArrived({ artifact, baseline, returned }: LedgerRow, text: string): boolean {
  if (artifact !== undefined && text.includes(artifact)) return true;
  const tokens = estimateTokens(text);
  return Math.abs(tokens - returned) < Math.abs(baseline - returned) / 10;
}

function auditThread(thread: Thread, rows: readonly LedgerRow[], table: Prices, audit: Audit): void {
  const exchanges = priceExchanges(thread.exchanges, table);
  const lifetimes = lifetimePrices(exchanges);
  const results = new Map(
    [...exchanges.map(({ sent }) => sent), thread.unsent].flatMap((messages, at) =>
      messages.flatMap((message) => message.results.map(({ callId, text }) => [callId, { at, text }] as const)),
    ),
  );
  const rewritten = new Set<number>();
  for (const row of rows) {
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
    const at = result?.at ?? exchanges.findIndex(({ usage }) => usage.at >= row.at);
    const exchange = exchanges[at];
    if (!exchange) continue;
    audit.savedUsd += (row.baseline - row.returned) * tokenScale(exchange.usage.model) * (lifetimes[at] ?? 0);
    if (isFetchBack(row)) audit.savedUsd -= extraRequestCost(exchange.contextTokens, exchange.prices);
    if (row.op === 'sweep' && !rewritten.has(at)) {
      rewritten.add(at);
      audit.savedUsd -= rewriteCost(exchange, exchanges[at - 1]);
    }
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
