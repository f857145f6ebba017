import { HOUR_MS, MINUTE_MS } from '../../../core/time.ts';
import { contextTokens, type RequestUsage } from '../../../core/usage.ts';
import { costOf, type Prices, ratesFor } from '../../../cost/prices.ts';

export const MISS_REASONS = {
  expired: 'The cache expired during a break',
  modelChanged: 'The model changed',
  prefixChanged: 'Tools, settings or history changed',
} as const;

export interface CacheMiss {
  reason: keyof typeof MISS_REASONS;
  tokens: number;
  /** Over what reading them from the cache would have cost. */
  cost: number;
}

/** One request's cost in parts that add up to it, in dollars. */
export interface Charge {
  /** For each token that the request before carried too. */
  perCarriedToken: number;
  perNewToken: number;
  output: number;
  miss?: CacheMiss;
}

/** The last few tokens of a request are never cached, which is no miss. */
const MIN_MISS_TOKENS = 2000;

function reasonFor(request: RequestUsage, previous: RequestUsage): CacheMiss['reason'] {
  const lifetimeMs = request.cacheWrite1h > request.cacheWrite5m ? HOUR_MS : 5 * MINUTE_MS;
  if (request.at - previous.at > lifetimeMs) return 'expired';
  return request.model === previous.model ? 'prefixChanged' : 'modelChanged';
}

/** `previous` is the request before it in the same context. Gives nothing for a model with no price. */
export function chargeFor(prices: Prices, request: RequestUsage, previous?: RequestUsage): Charge | undefined {
  const rates = ratesFor(prices, request);
  const cost = costOf(prices, request);
  if (!rates || cost === undefined) return undefined;
  const context = contextTokens(request);
  const carried = previous ? Math.min(context, contextTokens(previous)) : 0;
  const output = (request.output * rates.output) / 1e6;
  const readPrice = rates.cacheRead / 1e6;
  const uncachedPrice = (cost - output - request.cacheRead * readPrice) / Math.max(1, context - request.cacheRead);
  const missed = Math.max(0, carried - request.cacheRead);
  const premium = missed * (uncachedPrice - readPrice);
  const isMiss = previous && missed >= MIN_MISS_TOKENS && request.cacheWrite5m + request.cacheWrite1h > 0;
  return {
    perCarriedToken: readPrice + (isMiss ? 0 : premium / Math.max(1, carried)),
    perNewToken: (cost - output - carried * readPrice - premium) / Math.max(1, context - carried),
    output,
    miss: isMiss ? { reason: reasonFor(request, previous), tokens: missed, cost: premium } : undefined,
  };
}
