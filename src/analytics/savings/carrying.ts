import { likelyCost, likelyRates, type Prices, type Rates } from '../../cost/prices.ts';
import { requestFacts } from '../../cost/request-facts.ts';
import type { CacheState, RequestFacts } from '../../cost/thread-state.ts';
import type { ModelRequest } from '../../sessions/thread.ts';

/** A request with its cost, and what one more token in it would have cost, in dollars. */
export type Priced<Request> = Request &
  RequestFacts & {
    rates: Rates;
    /** The price of a token that the request before carried too: a cache read, or a write as far as the cache missed. */
    carryPrice: number;
  };

export type PricedRequest = Priced<ModelRequest>;

/** A model with no price takes its family's; callers count such requests and say so. */
export function priceRequests<Request extends Pick<ModelRequest, 'usage' | 'startedAt'>>(
  requests: readonly Request[],
  table: Prices,
): Priced<Request>[] {
  let previous: RequestFacts | undefined;
  return requests.map((request) => {
    const { usage } = request;
    const rates = likelyRates(table, usage);
    const facts = requestFacts(request, rates, previous?.cacheLifetimeMs ?? 0);
    const hit = Math.min(1, usage.cacheRead / (previous ?? facts).inputTokens);
    const carryPrice = hit * facts.prices.cacheRead + (1 - hit) * facts.prices.cacheWrite;
    previous = facts;
    return { ...request, ...facts, costUsd: likelyCost(table, usage), rates, carryPrice };
  });
}

/** For each request, what a token that it first carried cost in all: one write, then a carry until a compaction. */
export function lifetimePrices(requests: readonly PricedRequest[]): number[] {
  let later = 0;
  return requests
    .toReversed()
    .map(({ prices, carryPrice, opensContext }) => {
      const lifetime = prices.cacheWrite + later;
      later = opensContext ? 0 : later + carryPrice;
      return lifetime;
    })
    .reverse();
}

/** What one request pays for a token at the very start of the prompt, which is the first to be read from the cache. */
export function prefixPrice({ usage, prices }: Priced<Pick<ModelRequest, 'usage'>>): number {
  return usage.cacheRead > 0 ? prices.cacheRead : prices.cacheWrite;
}

/** Whether a request came within the life of the cache entry that the one before left. */
export function wasWarm(previous: RequestFacts, request: RequestFacts): boolean {
  return request.startedAt - previous.startedAt < previous.cacheLifetimeMs;
}

/** The cache as a request left it. */
export function asLeft({ inputTokens, startedAt, cacheLifetimeMs }: RequestFacts): CacheState {
  return { contextTokens: inputTokens, cachedAt: startedAt, cacheLifetimeMs };
}
