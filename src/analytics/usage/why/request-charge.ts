import { HOUR_MS } from '../../../core/time.ts';
import { contextTokens, promptTokens, type RequestUsage } from '../../../core/usage.ts';
import { cacheRules } from '../../../cost/makers.ts';
import { costAt, costOf, likelyRates, type Prices } from '../../../cost/prices.ts';

export const MISS_REASONS = {
  expired: 'The cache expired during a break',
  modelChanged: 'The model changed',
  prefixChanged: 'Tools, settings or history changed',
  notKept: 'An automatic cache did not hit',
} as const;

export interface CacheMiss {
  reason: keyof typeof MISS_REASONS;
  tokens: number;
  /** Over what reading them from the cache would have cost. */
  cost: number;
}

/** One request's cost in parts that add up to it, in dollars. */
interface Charge {
  /** For each token that the request before carried too. */
  perCarriedToken: number;
  perNewToken: number;
  output: number;
  miss?: CacheMiss;
}

/** The last few tokens of a request are never cached, which is no miss. */
const MIN_MISS_TOKENS = 2000;

function reasonFor(request: RequestUsage, previous: RequestUsage): CacheMiss['reason'] {
  const cache = cacheRules(request.model);
  // A session may change its lifetime, and what counts is the one that the cache was written with.
  const written = previous.cacheWrite1h + previous.cacheWrite5m > 0 ? previous : request;
  const lifetimeMs = written.cacheWrite1h > written.cacheWrite5m ? HOUR_MS : cache.lifetimeMs;
  if (request.at - previous.at > lifetimeMs) return 'expired';
  if (request.model !== previous.model) return 'modelChanged';
  // Such a cache promises no hit, so a miss need not mean that anything changed.
  return cache.isAutomatic ? 'notKept' : 'prefixChanged';
}

/** `previous` is the request before it in the same context. Gives nothing for a model with no price. */
export function chargeFor(prices: Prices, request: RequestUsage, previous?: RequestUsage): Charge | undefined {
  const cost = costOf(prices, request);
  if (cost === undefined) return undefined;
  // Where the host gave its own price, the rates only share that out.
  const rates = likelyRates(prices, request);
  const scale = cost / (costAt(rates, request) || 1);
  const context = contextTokens(request);
  const carried = previous ? Math.min(context, contextTokens(previous)) : 0;
  const output = (request.output * rates.output * scale) / 1e6;
  const readPrice = (rates.cacheRead * scale) / 1e6;
  const uncachedPrice =
    (cost - output - request.cacheRead * readPrice) / Math.max(1, promptTokens(request) - request.cacheRead);
  const missed = Math.max(0, carried - request.cacheRead);
  const premium = missed * (uncachedPrice - readPrice);
  const usesCache = request.cacheWrite5m + request.cacheWrite1h > 0 || cacheRules(request.model).isAutomatic;
  const isMiss = previous && missed >= MIN_MISS_TOKENS && usesCache;
  return {
    perCarriedToken: readPrice + (isMiss ? 0 : premium / Math.max(1, carried)),
    perNewToken: (cost - output - carried * readPrice - premium) / Math.max(1, context - carried),
    output,
    miss: isMiss ? { reason: reasonFor(request, previous), tokens: missed, cost: premium } : undefined,
  };
}
