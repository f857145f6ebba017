import {
  CACHED_PREFIX_SHARE,
  contextAfterSummary,
  rewriteCost,
  SUMMARY_REREADING,
  summaryCost,
} from '../../cost/costs.ts';
import { isCacheWarm, type ThreadState } from '../../cost/thread-state.ts';
import type { Change } from './change.ts';

/** A session is expected to go on for as long as it has lasted, up to this. */
const MAX_HORIZON_REQUESTS = 100;
/** The cost is sure, the gain is a forecast and a summary loses detail, so the gain must be this many times the cost. */
const SAFETY_FACTOR = 1.5;

export function horizonRequests({ requests }: ThreadState): number {
  return Math.min(requests, MAX_HORIZON_REQUESTS);
}

/** What a smaller context is expected to save over the horizon, before the cost of getting there. */
export function expectedGain(state: ThreadState, contextTokensAfter: number): number {
  return (state.contextTokens - contextTokensAfter) * horizonRequests(state) * state.prices.cacheRead;
}

/** A checkpoint and the host's summary, ahead of the host's own threshold. `fromTokens` is `longSessions.compactFromTokens`. */
export function weighSummary(state: ThreadState, now: number, fromTokens: number): Change {
  const { contextTokens, prefixTokens, prices } = state;
  const isWarm = isCacheWarm(state, now);
  const contextTokensAfter = contextAfterSummary(prefixTokens, SUMMARY_REREADING);
  // On a cold cache, carrying on would have written the whole context too.
  const written = contextTokensAfter - CACHED_PREFIX_SHARE * prefixTokens - (isWarm ? 0 : contextTokens);
  const costUsd =
    summaryCost({ contextTokens, prefixTokens, isWarm }, prices, SUMMARY_REREADING) + rewriteCost(written, prices);
  const isDue = contextTokens >= fromTokens && expectedGain(state, contextTokensAfter) > SAFETY_FACTOR * costUsd;
  return { action: 'compact', contextTokensAfter, costUsd, isDue };
}
