import { likelyCost, likelyRates, type Prices } from '../../cost/prices.ts';
import { requestFacts } from '../../cost/request-facts.ts';
import type { RequestFacts } from '../../cost/thread-state.ts';
import type { Exchange } from '../../sessions/thread.ts';

/** An exchange with its cost, and what one more token in it would have cost, in dollars. */
export interface PricedExchange extends Exchange, RequestFacts {
  /** The price of a token that the request before carried too: a cache read, or a write as far as the cache missed. */
  carryPrice: number;
}

/** A model with no price takes its family's; callers count such requests and say so. */
export function priceExchanges(exchanges: readonly Exchange[], table: Prices): PricedExchange[] {
  let previous: RequestFacts | undefined;
  return exchanges.map((exchange) => {
    const { usage } = exchange;
    const facts = requestFacts(exchange, likelyRates(table, usage), previous?.cacheLifetimeMs ?? 0);
    const hit = Math.min(1, usage.cacheRead / (previous ?? facts).inputTokens);
    const carryPrice = hit * facts.prices.cacheRead + (1 - hit) * facts.prices.cacheWrite;
    previous = facts;
    return { ...exchange, ...facts, costUsd: likelyCost(table, usage), carryPrice };
  });
}

/** For each request, what a token that it first carried cost in all: one write, then a carry until a compaction. */
export function lifetimePrices(exchanges: readonly PricedExchange[]): number[] {
  let later = 0;
  return exchanges
    .toReversed()
    .map(({ prices, carryPrice, opensContext }) => {
      const lifetime = prices.cacheWrite + later;
      later = opensContext ? 0 : later + carryPrice;
      return lifetime;
    })
    .reverse();
}

/** What one request pays for a token at the very start of the prompt, which is the first to be read from the cache. */
export function prefixPrice({ usage, prices }: PricedExchange): number {
  return usage.cacheRead > 0 ? prices.cacheRead : prices.cacheWrite;
}

/** Whether a request came within the life of the cache entry that the one before left. */
export function wasWarm(previous: RequestFacts, request: RequestFacts): boolean {
  return request.startedAt - previous.startedAt < previous.cacheLifetimeMs;
}
