import type { Settings } from '../../config/schema.ts';
import { CACHED_PREFIX_SHARE, extraRequestCost, rewriteCost, SWEEP_REREADING } from '../../cost/costs.ts';
import { isCacheWarm, oldTokens, sweepableTokens, type ThreadState } from '../../cost/thread-state.ts';
import { bindsThinking } from './routes.ts';

/** A sweep that frees less is not worth disturbing the agent for. */
export const MIN_FREED_TOKENS = 20_000;
/** A context gets this many requests of real work before it is changed again. */
const MIN_REQUESTS_BETWEEN = 15;
/** A warm cache is rewritten for the saving alone only in a context this long. */
const WARM_SWEEP_FROM_TOKENS = 200_000;
/** From this share of the host's threshold, the coming turn may well end in a summary, which loses detail. */
const NEAR_SUMMARY_SHARE = 0.8;
/** A sweep that leaves more than this share of the threshold only puts that summary off. */
const MAX_LEFT_SHARE = 0.5;
/** In recorded sessions a tenth of what was swept is needed again, in one request for each 15,000 swept tokens. */
const FETCHED_SHARE = 0.1;
const FETCH_BACKS_PER_TOKEN = 1 / 15_000;

/** A prompt, before its first request. */
interface Moment {
  now: number;
  model: string;
  /** The size at which the host summarises by itself, if it does. */
  compactsAt?: number;
}

/**
 * Gives the tokens that a sweep would free, with the thinking that goes, or 0 if none is due. Nobody knows how long a
 * session will go on, so a sweep waits until carrying the old history has cost as much as removing it would. Whenever
 * the session then ends, at most that much is lost. On a cold cache it usually costs nothing.
 */
export function dueSweepTokens(
  state: ThreadState,
  plannedTokens: number,
  { now, model, compactsAt = Number.POSITIVE_INFINITY }: Moment,
  settings: Pick<Settings, 'longSessions.maxRisk'>,
): number {
  const { contextTokens, prefixTokens, prices, requestsSinceChange = MIN_REQUESTS_BETWEEN } = state;
  const sweepable = Math.max(0, oldTokens(state) - prefixTokens);
  const freed = Math.min(sweepable, plannedTokens + (bindsThinking(model) ? state.thinkingTokens : 0));
  const left = contextTokens - freed;
  const isWarm = isCacheWarm(state, now);
  if (freed < MIN_FREED_TOKENS || requestsSinceChange < MIN_REQUESTS_BETWEEN) return 0;
  if (isWarm && left > MAX_LEFT_SHARE * compactsAt) return 0;
  if (contextTokens >= NEAR_SUMMARY_SHARE * compactsAt && left <= MAX_LEFT_SHARE * compactsAt) return freed;
  if (isWarm && contextTokens < WARM_SWEEP_FROM_TOKENS) return 0;
  const costUsd =
    rewriteCost(isWarm ? left - CACHED_PREFIX_SHARE * prefixTokens : -freed, prices) +
    (SWEEP_REREADING.tokens + FETCHED_SHARE * freed) * prices.cacheWrite +
    (SWEEP_REREADING.requests + FETCH_BACKS_PER_TOKEN * freed) * extraRequestCost(left, prices);
  const paidUsd = state.rentUsd * Math.min(1, freed / sweepableTokens(state));
  return costUsd <= Math.min(paidUsd, settings['longSessions.maxRisk'] * state.spentUsd) ? freed : 0;
}

export function noteSweep(state: ThreadState, freedTokens: number): ThreadState {
  const sizes = { contextTokens: state.contextTokens - freedTokens, keptTokens: oldTokens(state) - freedTokens };
  return { ...state, ...sizes, thinkingTokens: 0, rentUsd: 0, requestsSinceChange: 0 };
}
