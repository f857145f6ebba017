import { HOUR_MS } from '../core/time.ts';
import { COMPACTED_SHARE } from '../core/usage.ts';
import type { TokenPrices } from './costs.ts';

/**
 * What the policies know of one agent's conversation: the main one, or a subagent's. It follows from the requests
 * alone, so it is built from a transcript. Sizes are in the model's tokens.
 */
export interface ThreadState {
  requests: number;
  /** Absent until a sweep or a summary, the host's own included, has changed the history. */
  requestsSinceChange?: number;
  /** What the thread's own requests have cost, in dollars. */
  spentUsd: number;
  prices: TokenPrices;
  /** The latest request's input and output together. */
  contextTokens: number;
  /** The system prompt and the tools, measured as the smallest request. */
  prefixTokens: number;
  /** When the cache was last renewed: the start of a request or a ping. */
  cachedAt: number;
  cacheLifetimeMs: number;
  /** What each of the latest replies added with its results, thinking apart. A sweep leaves these. */
  recentTokens: number[];
  /** The older part of the context that a sweep is known to leave. */
  keptTokens: number;
  /** The thinking that the context carries. */
  thinkingTokens: number;
  /** What has been paid, since the latest change, to carry what a sweep could have taken. */
  rentUsd: number;
  pings: { usd: number; sinceRequest: number };
}

/** One request that has been answered. `requestFacts` works these out from its usage. */
export interface RequestFacts {
  /** A cache's life runs from the start of a request, not from its end. */
  startedAt: number;
  /** Everything that was sent, cached or not. */
  inputTokens: number;
  outputTokens: number;
  /** The part of the output that was thinking. Only a sweep needs it measured. */
  thinkingTokens?: number;
  /** 0 for a request that a fork or a resume copied, as another session paid for it. */
  costUsd: number;
  /** In dollars. */
  prices: TokenPrices;
  cacheLifetimeMs: number;
}

export function newThreadState(): ThreadState {
  return {
    requests: 0,
    spentUsd: 0,
    prices: { cacheRead: 0, cacheWrite: 0, output: 0 },
    contextTokens: 0,
    prefixTokens: 0,
    cachedAt: 0,
    cacheLifetimeMs: 0,
    recentTokens: [],
    keptTokens: 0,
    thinkingTokens: 0,
    rentUsd: 0,
    pings: { usd: 0, sinceRequest: 0 },
  };
}

export function isCacheWarm({ cachedAt, cacheLifetimeMs }: ThreadState, now: number): boolean {
  return now - cachedAt < cacheLifetimeMs;
}

/** The part of the context that is older than the latest replies, with all the thinking. */
export function oldTokens({ contextTokens, recentTokens }: ThreadState): number {
  return recentTokens.reduce((rest, tokens) => rest - tokens, contextTokens);
}

/** At most this much can be swept. */
export function sweepableTokens(state: ThreadState): number {
  return Math.max(0, oldTokens(state) - state.keptTokens);
}

/** Call after any summary, whoever started it, and after a rewind. The next request gives the new size. */
export function noteSummary(state: ThreadState): ThreadState {
  const { prefixTokens } = state;
  const emptied = { recentTokens: [], thinkingTokens: 0, rentUsd: 0, requestsSinceChange: 0 };
  return { ...state, ...emptied, contextTokens: prefixTokens, keptTokens: prefixTokens };
}

/** Call when a request has been answered. `keepRecent` is the setting `longSessions.keepRecent`. */
export function noteRequest(previous: ThreadState, request: RequestFacts, keepRecent: number): ThreadState {
  const { inputTokens, outputTokens, thinkingTokens = 0, prices } = request;
  const wasCompacted = inputTokens + outputTokens < COMPACTED_SHARE * previous.contextTokens;
  const state = wasCompacted ? noteSummary(previous) : previous;
  const prefixTokens = state.requests === 0 ? inputTokens : Math.min(state.prefixTokens, inputTokens);
  // Growth is the results of the reply before. A context that shrank has lost thinking, which some models do not keep.
  const growth = inputTokens - state.contextTokens;
  const earlier = state.recentTokens.map((tokens, at, { length }) =>
    at === length - 1 ? tokens + Math.max(0, growth) : tokens,
  );
  const next: ThreadState = {
    ...state,
    requests: state.requests + 1,
    requestsSinceChange: state.requestsSinceChange === undefined ? undefined : state.requestsSinceChange + 1,
    spentUsd: state.spentUsd + request.costUsd,
    prices,
    contextTokens: inputTokens + outputTokens,
    prefixTokens,
    cachedAt: request.startedAt,
    cacheLifetimeMs: request.cacheLifetimeMs,
    recentTokens: [...earlier, outputTokens - thinkingTokens].slice(-keepRecent),
    thinkingTokens: Math.max(0, state.thinkingTokens + Math.min(0, growth)) + thinkingTokens,
    rentUsd: state.rentUsd + sweepableTokens(state) * prices.cacheRead,
    pings: { ...state.pings, sinceRequest: 0 },
  };
  next.keptTokens = Math.max(prefixTokens, Math.min(state.keptTokens, oldTokens(next)));
  return next;
}

/** A client that summarises a long context while its user is away, just before the 1-hour cache would lapse. */
interface IdleSummary {
  fromTokens: number;
  afterMs: number;
}

export type CacheState = Pick<ThreadState, 'contextTokens' | 'cachedAt' | 'cacheLifetimeMs'>;

export function isIdleSummaryDue(
  client: { idleSummary?: IdleSummary } | undefined,
  { contextTokens, cachedAt, cacheLifetimeMs }: CacheState,
  now: number,
): boolean {
  const idle = cacheLifetimeMs === HOUR_MS ? client?.idleSummary : undefined;
  return idle !== undefined && contextTokens >= idle.fromTokens && now - cachedAt > idle.afterMs;
}
