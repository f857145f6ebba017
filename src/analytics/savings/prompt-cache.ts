import { total } from '../../core/lists.ts';
import { CACHED_PREFIX_SHARE, extraRequestCost, rewriteCost } from '../../cost/costs.ts';
import { tokenScale } from '../../cost/token-scale.ts';
import type { LedgerRow } from '../../store/ledger.ts';
import { type PricedExchange, prefixPrice, wasWarm } from './carrying.ts';

/** What pings spared: the rewrite of a context that was read from the cache after it would have lapsed. */
export function rewritesSpared(exchanges: readonly PricedExchange[], pingedBefore: ReadonlySet<number>): number {
  const head = CACHED_PREFIX_SHARE * (exchanges[0]?.inputTokens ?? 0);
  return total([...pingedBefore], (at) => {
    const [previous, exchange] = [exchanges[at - 1], exchanges[at]];
    if (!previous || !exchange || wasWarm(previous, exchange)) return 0;
    return rewriteCost(Math.max(0, exchange.usage.cacheRead - head), exchange.prices);
  });
}

/** The request that loaded a tool, its definition, and any miss that followed on a warm cache. */
function loadingCost(tokens: number, search: PricedExchange | undefined, use: PricedExchange): number {
  const missed = search && !use.opensContext && wasWarm(search, use) ? search.inputTokens - use.usage.cacheRead : 0;
  return extraRequestCost(use.inputTokens, use.prices) + rewriteCost(tokens + Math.max(0, missed), use.prices);
}

/** A deferred tool saves its size in each request until the agent uses it. A resumed thread may record it again. */
export function deferralSaving(exchanges: readonly PricedExchange[], rows: readonly LedgerRow[]): number {
  const firstRows = new Map(rows.toReversed().map((row) => [row.tool, row]));
  return total([...firstRows.values()], ({ tool, at, baseline, model }) => {
    const later = exchanges.filter(({ usage }) => usage.at >= at);
    const tokens = baseline * tokenScale(model);
    const usedAt = later.findIndex(({ reply }) => reply.calls.some(({ name }) => name === tool));
    const use = later[usedAt];
    const saved = tokens * total(use ? later.slice(0, usedAt) : later, prefixPrice);
    return use ? saved - loadingCost(tokens, later[usedAt - 1], use) : saved;
  });
}
