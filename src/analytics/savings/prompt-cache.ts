import { total } from '../../core/lists.ts';
import { HOUR_MS, SHORTEST_CACHE_MS } from '../../core/time.ts';
import { CACHED_PREFIX_SHARE, extraRequestCost, rewriteCost } from '../../cost/costs.ts';
import { tokenScale } from '../../cost/token-scale.ts';
import type { LedgerRow } from '../../store/ledger.ts';
import { type PricedRequest, prefixPrice, wasWarm } from './carrying.ts';

/** What pings spared: the rewrite of a context that was read from the cache after it would have lapsed. */
export function rewritesSpared(requests: readonly PricedRequest[], pingedBefore: ReadonlySet<number>): number {
  const head = CACHED_PREFIX_SHARE * (requests[0]?.inputTokens ?? 0);
  return total([...pingedBefore], (at) => {
    const [previous, request] = [requests[at - 1], requests[at]];
    if (!previous || !request || wasWarm(previous, request)) return 0;
    return rewriteCost(Math.max(0, request.usage.cacheRead - head), request.prices);
  });
}

/** From the move to the 1-hour cache on: the rewrites that five minutes would have brought, less its dearer writes. */
export function lifetimeSaving(requests: readonly PricedRequest[], movedAt: number): number {
  const head = CACHED_PREFIX_SHARE * (requests[0]?.inputTokens ?? 0);
  return total([...requests.entries()], ([at, request]) => {
    const [previous, { usage, startedAt, prices, rates }] = [requests[at - 1], request];
    if (usage.at < movedAt || request.cacheLifetimeMs < HOUR_MS) return 0;
    const cacheWrite = rates.cacheWrite5m / 1e6;
    const isSpared = previous && wasWarm(previous, request) && startedAt - previous.startedAt >= SHORTEST_CACHE_MS;
    const spared = isSpared ? rewriteCost(Math.max(0, usage.cacheRead - head), { ...prices, cacheWrite }) : 0;
    return spared - usage.cacheWrite1h * (prices.cacheWrite - cacheWrite);
  });
}

/** The request that loaded a tool, its definition, and any miss that followed on a warm cache. */
function loadingCost(tokens: number, search: PricedRequest | undefined, use: PricedRequest): number {
  const missed = search && !use.opensContext && wasWarm(search, use) ? search.inputTokens - use.usage.cacheRead : 0;
  return extraRequestCost(use.inputTokens, use.prices) + rewriteCost(tokens + Math.max(0, missed), use.prices);
}

/** A deferred tool saves its size in each request until the agent uses it. A resumed thread may record it again. */
export function deferralSaving(requests: readonly PricedRequest[], rows: readonly LedgerRow[]): number {
  const firstRows = new Map(rows.toReversed().map((row) => [row.tool, row]));
  return total([...firstRows.values()], ({ tool, at, baseline, model }) => {
    const later = requests.filter(({ usage }) => usage.at >= at);
    const tokens = baseline * tokenScale(model);
    const usedAt = later.findIndex(({ reply }) => reply.calls.some(({ name }) => name === tool));
    const use = later[usedAt];
    const saved = tokens * total(use ? later.slice(0, usedAt) : later, prefixPrice);
    return use ? saved - loadingCost(tokens, later[usedAt - 1], use) : saved;
  });
}
