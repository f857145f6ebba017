import { HOUR_MS, MINUTE_MS } from '../../core/time.ts';
import { contextTokens, type RequestUsage } from '../../core/usage.ts';
import type { TokenPrices } from '../../cost/costs.ts';
import { costOf, type Prices, type Rates, ratesFor } from '../../cost/prices.ts';
import type { Exchange } from './thread.ts';

/** An exchange with what one more token in it would have cost, in dollars. */
export interface PricedExchange extends Exchange {
  contextTokens: number;
  costUsd: number;
  /** `cacheWrite` is the price of a token that this request is the first to carry. */
  prices: TokenPrices;
  /** The price of a token that the request before carried too: a cache read, or a write as far as the cache missed. */
  carryPrice: number;
  cacheLifetimeMs: number;
}

const UNPRICED: Rates = { input: 0, output: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 };

function writeRate(usage: RequestUsage, rates: Rates, usesHourTier: boolean): number {
  const usesCache = contextTokens(usage) > usage.input;
  if (!usesCache) return rates.input;
  return usesHourTier ? rates.cacheWrite1h : rates.cacheWrite5m;
}

/** A request whose model has no price earns and costs nothing here; callers count such requests and say so. */
export function priceExchanges(exchanges: readonly Exchange[], table: Prices): PricedExchange[] {
  let usesHourTier = false;
  return exchanges.map((exchange, at) => {
    const { usage } = exchange;
    if (usage.cacheWrite1h + usage.cacheWrite5m > 0) usesHourTier = usage.cacheWrite1h > usage.cacheWrite5m;
    const rates = ratesFor(table, usage) ?? UNPRICED;
    const prices = {
      cacheRead: rates.cacheRead / 1e6,
      cacheWrite: writeRate(usage, rates, usesHourTier) / 1e6,
      output: rates.output / 1e6,
    };
    const hit = Math.min(1, usage.cacheRead / contextTokens(exchanges[at - 1]?.usage ?? usage));
    return {
      ...exchange,
      contextTokens: contextTokens(usage),
      costUsd: costOf(table, usage) ?? 0,
      prices,
      carryPrice: hit * prices.cacheRead + (1 - hit) * prices.cacheWrite,
      cacheLifetimeMs: usesHourTier ? HOUR_MS : 5 * MINUTE_MS,
    };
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
