import type { Runtime } from '../config/runtime.ts';
import type { ModelRequest } from '../sessions/thread.ts';
import { likelyRates, loadPrices } from './prices.ts';
import { requestFacts, thinkingTokens } from './request-facts.ts';
import { noteRequest, noteSummary, type ThreadState } from './thread-state.ts';

/** The state once some more requests have been answered. */
export function afterRequests(
  { home, settings }: Runtime,
  session: string,
  from: ThreadState,
  requests: readonly ModelRequest[],
): ThreadState {
  const prices = loadPrices(home);
  return requests.reduce((before, request) => {
    const { usage, after } = request;
    const state = after ? noteSummary(before) : before;
    const facts = requestFacts(request, likelyRates(prices, usage), state.cacheLifetimeMs);
    // A fork starts with copies of requests that another session paid for.
    const costUsd = (usage.session ?? session) === session ? facts.costUsd : 0;
    const measured = { ...facts, costUsd, thinkingTokens: thinkingTokens(request) };
    return noteRequest(state, measured, settings['longSessions.keepRecent']);
  }, from);
}
