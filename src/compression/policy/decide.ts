import {
  contextAfterSummary,
  extraRequestCost,
  summaryCost,
  type TokenPrices,
  USUAL_SUMMARY,
} from '../../cost/costs.ts';

/** A session is expected to go on for as long as it has lasted, up to this. */
const MAX_HORIZON_REQUESTS = 100;
/** A smaller context is left alone: there is little to gain, and the agent is still finding its feet. */
const MIN_SWEPT_CONTEXT_TOKENS = 50_000;
/** A context gets this many requests of real work before it is changed again. */
const MIN_REQUESTS_BETWEEN = 15;
/** The share of requests that find the cache gone, and write the whole context again. */
const CACHE_MISS_RATE = 0.015;
/** Until a session has its own record, it is taken to have fetched back 2 of 20 items. */
const PRIOR = { moved: 20, fetched: 2 };
/** Past this, sweeps are getting in the agent's way, even where they still pay. */
const MAX_FETCH_BACK_RATE = 1 / 3;
/** The cost is sure and the gain is a forecast, so the gain must be this many times the cost. */
const SAFETY_FACTOR = 1.5;
/** A sweep that answers the host's own compaction must free this share, or the host compacts again at once. */
const MIN_RELIEF = 0.3;

/** What is known at one moment of a live session. Sizes are in the model's own tokens. */
export interface LongSessionState {
  /** The latest request's input, cache and output tokens together. */
  contextTokens: number;
  /** What no sweep or summary can remove: system prompt and tools. The session's first request is a fair measure. */
  prefixTokens: number;
  /** From `chooseSweep`: `items.length` and `freedTokens`. */
  sweep: { items: number; freedTokens: number };
  prices: TokenPrices;
  /** The time since the latest request, and how long its cache tier lasts. */
  cache: { ageMs: number; lifetimeMs: number };
  /** The requests of the whole session, across compactions. */
  requests: number;
  /** What the session has cost so far, in the unit of the prices. */
  spent: number;
  /** The requests since the latest sweep or summary, the host's own included. Absent if there was none. */
  requestsSinceChange?: number;
  /** Which of the two that was. A summary need not wait after a sweep. */
  lastChange?: 'sweep' | 'summary';
  /** What sweeps have freed since the latest summary. It counts towards `compactFromTokens`. */
  sweptTokens?: number;
  /** The items that this session's sweeps moved, and how many of them were fetched back. */
  fetchBacks?: { moved: number; fetched: number };
  /** `longSessions.compactFromTokens`. */
  compactFromTokens: number;
  /** `longSessions.maxRisk`. A session can end at any turn, and what a change cost is then lost. */
  maxRisk: number;
  /** The host is compacting now, so carrying on is no choice and `compact` means letting it. */
  hostIsCompacting?: boolean;
}

export interface LongSessionDecision {
  action: 'carry-on' | 'sweep' | 'compact';
  /** Against carrying on, net of every cost, over `horizonRequests`, in the unit of the prices. */
  expectedSaving: number;
  horizonRequests: number;
  /** The size of the context once the agent is back at work. */
  contextTokensAfter: number;
}

interface Option {
  action: 'sweep' | 'compact';
  contextTokensAfter: number;
  /** Paid once, beyond what carrying on would pay. A cold cache can make it negative. */
  cost: number;
}

function fetchBackRate({ fetchBacks = { moved: 0, fetched: 0 } }: LongSessionState): number {
  return Math.min(1, (fetchBacks.fetched + PRIOR.fetched) / (fetchBacks.moved + PRIOR.moved));
}

function sweepOption(state: LongSessionState): Option {
  const { contextTokens, prefixTokens, sweep, prices, cache } = state;
  const rate = fetchBackRate(state);
  const swept = Math.max(prefixTokens, contextTokens - sweep.freedTokens);
  const freed = contextTokens - swept;
  const premium = prices.cacheWrite - prices.cacheRead;
  const rewrite = cache.ageMs >= cache.lifetimeMs ? -freed * premium : (swept - prefixTokens) * premium;
  const fetching = rate * (sweep.items * extraRequestCost(swept, prices) + freed * prices.cacheWrite);
  return { action: 'sweep', contextTokensAfter: swept + rate * freed, cost: rewrite + fetching };
}

/** On a cold cache the summary's first read is a write, but carrying on would have paid for that write too. */
function compactOption({ contextTokens, prefixTokens, prices }: LongSessionState): Option {
  return {
    action: 'compact',
    contextTokensAfter: contextAfterSummary(prefixTokens, USUAL_SUMMARY),
    cost: summaryCost({ contextTokens, prefixTokens }, prices, USUAL_SUMMARY),
  };
}

/** Weighs carrying on, sweeping, and a checkpoint followed by a summary. */
export function decideLongSession(state: LongSessionState): LongSessionDecision {
  const { contextTokens, prices, sweep, sweptTokens = 0, requestsSinceChange = Number.POSITIVE_INFINITY } = state;
  const horizonRequests = Math.min(state.requests, MAX_HORIZON_REQUESTS);
  const rent = horizonRequests * (prices.cacheRead + CACHE_MISS_RATE * prices.cacheWrite);
  const gainOf = (option: Option): number => (contextTokens - option.contextTokensAfter) * rent;
  const savingOf = (option: Option): number => gainOf(option) - option.cost;
  const pays = (option: Option): boolean =>
    gainOf(option) > SAFETY_FACTOR * Math.max(0, option.cost) && option.cost <= state.maxRisk * state.spent;
  const take = (option: Option): LongSessionDecision => ({
    action: option.action,
    expectedSaving: savingOf(option),
    horizonRequests,
    contextTokensAfter: Math.round(option.contextTokensAfter),
  });

  const [sweeping, compacting] = [sweepOption(state), compactOption(state)];
  const sweepIsBetter = savingOf(sweeping) >= savingOf(compacting);
  const hasSettled = requestsSinceChange >= MIN_REQUESTS_BETWEEN;
  const maySweep =
    hasSettled && contextTokens >= MIN_SWEPT_CONTEXT_TOKENS && fetchBackRate(state) <= MAX_FETCH_BACK_RATE;
  if (state.hostIsCompacting) {
    const relieves = sweep.freedTokens >= MIN_RELIEF * contextTokens;
    return take(maySweep && relieves && sweepIsBetter ? sweeping : compacting);
  }
  const mayCompact =
    (hasSettled || state.lastChange === 'sweep') && contextTokens + sweptTokens >= state.compactFromTokens;
  const options = [...(maySweep ? [sweeping] : []), ...(mayCompact ? [compacting] : [])];
  const [best] = options.filter(pays).sort((a, b) => savingOf(b) - savingOf(a));
  if (best) return take(best);
  return { action: 'carry-on', expectedSaving: 0, horizonRequests, contextTokensAfter: contextTokens };
}
