import { newThreadState, noteRequest } from '../../src/cost/thread-state.ts';

export const HOUR = 3_600_000;
/** In input tokens, on the 1-hour cache. */
export const PRICES = { cacheRead: 0.1, cacheWrite: 2, output: 5 };

/** The state after some more requests, a second apart, that each read the one before from the cache. */
export function afterRequests(count, { from = newThreadState(), growth = 0, prefix = 25_000, ...changes } = {}) {
  let state = from;
  for (let done = 0; done < count; done++) {
    const inputTokens = (state.contextTokens || prefix) + growth;
    const costUsd = state.contextTokens * PRICES.cacheRead + (inputTokens - state.contextTokens) * PRICES.cacheWrite;
    const request = { startedAt: state.cachedAt + 1000, inputTokens, outputTokens: 0, thinkingTokens: 0, costUsd };
    state = noteRequest(state, { ...request, prices: PRICES, cacheLifetimeMs: HOUR, ...changes }, 20);
  }
  return state;
}
