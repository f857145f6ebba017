import type { Settings } from '../config/schema.ts';
import { HOUR_MS, MINUTE_MS } from '../core/time.ts';
import { rewriteCost } from '../cost/costs.ts';
import { claudeVersion, plainModelName } from '../cost/model-name.ts';
import { isCacheWarm, type ThreadState } from '../cost/thread-state.ts';

/** All of a session's pings together stay within this share of what its requests have cost. */
const PING_BUDGET_SHARE = 0.02;
/** A ping goes out a tenth of the cache's life early, and five minutes early at most. */
const EARLY_SHARE = 0.1;
const MAX_EARLY_MS = 5 * MINUTE_MS;
/** A user who has not come back by then seldom does in time: one ping on the 1-hour cache, six on the 5-minute one. */
const MAX_IDLE_PINGS = { hour: 1, shorter: 6 };
/** A ping's own prompt and reply, as output tokens that cost the same. */
const PING_OVERHEAD_TOKENS = 10;

type KeepWarmSettings = Pick<Settings, 'promptCache.keepWarm' | 'promptCache.keepWarmWhileIdle'>;

type Spending = Pick<ThreadState, 'spentUsd' | 'pings'>;

export interface Wait {
  now: number;
  /** `tool` covers subagents too: a return is certain. A permission prompt or a question waits for the `user`. */
  waitingFor: 'tool' | 'user';
  /** The session's other threads, whose spending and pings count towards the same budget. */
  otherThreads?: readonly Spending[];
}

/**
 * A ping asks for one token, and must keep the thread's thinking settings to hit its cache. Where those are a budget,
 * the API allows so low a limit only with interleaved thinking, which Claude 3 and Haiku 4.5 lack.
 */
export function takesPings(model: string): boolean {
  const name = plainModelName(model);
  return (claudeVersion(name) ?? Number.POSITIVE_INFINITY) >= (name.includes('haiku') ? 500 : 400);
}

/** A ping reads the whole context from the cache, which renews it. */
export function pingCost({ contextTokens, prices }: ThreadState): number {
  return contextTokens * prices.cacheRead + PING_OVERHEAD_TOKENS * prices.output;
}

function isWithinBudget(state: ThreadState, others: readonly Spending[]): boolean {
  const room = [state, ...others].reduce(
    (sum, { spentUsd, pings }) => sum + PING_BUDGET_SHARE * spentUsd - pings.usd,
    0,
  );
  return pingCost(state) <= room;
}

/** When to send the next ping if the wait lasts, or undefined for none. Ask again when that time comes, and after each ping. */
export function nextPingAt(state: ThreadState, wait: Wait, settings: KeepWarmSettings): number | undefined {
  const { now, waitingFor, otherThreads = [] } = wait;
  const { cachedAt, cacheLifetimeMs, pings } = state;
  const idlePings = cacheLifetimeMs >= HOUR_MS ? MAX_IDLE_PINGS.hour : MAX_IDLE_PINGS.shorter;
  const isWanted =
    settings['promptCache.keepWarm'] &&
    (waitingFor === 'tool' || (settings['promptCache.keepWarmWhileIdle'] && pings.sinceRequest < idlePings));
  // Before a thread's second request, and straight after a change of history, a ping would pay for the context in full.
  const isCached = state.requests >= 2 && state.requestsSinceChange !== 0 && isCacheWarm(state, now);
  const beatsRewrite = (pings.sinceRequest + 1) * pingCost(state) < rewriteCost(state.contextTokens, state.prices);
  if (!isWanted || !isCached || !beatsRewrite || !isWithinBudget(state, otherThreads)) return undefined;
  return Math.max(now, cachedAt + cacheLifetimeMs - Math.min(EARLY_SHARE * cacheLifetimeMs, MAX_EARLY_MS));
}

/** The state after a ping that hit the cache. */
export function notePing(state: ThreadState, startedAt: number): ThreadState {
  const { usd, sinceRequest } = state.pings;
  return { ...state, cachedAt: startedAt, pings: { usd: usd + pingCost(state), sinceRequest: sinceRequest + 1 } };
}
