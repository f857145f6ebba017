import { type PricedExchange, priceExchanges } from '../../analytics/savings/carrying.ts';
import { readThread } from '../../analytics/savings/thread.ts';
import type { Runtime } from '../../config/runtime.ts';
import { loadPrices } from '../../cost/prices.ts';
import { newThreadState, noteRequest, noteSummary } from '../../cost/thread-state.ts';
import { readState } from '../checkpoint/session-state.ts';
import { decideLongSession, type LongSessionDecision } from '../policy/decide.ts';
import { notePlan, type SweepPlan } from '../policy/sweep.ts';

/** A session's requests so far, as its transcript tells them. */
export function pricedRequests({ home }: Runtime, transcript: string): PricedExchange[] {
  return priceExchanges(readThread(transcript).exchanges, loadPrices(home));
}

export function cacheOf(requests: readonly PricedExchange[], now: number): { ageMs: number; lifetimeMs: number } {
  const latest = requests.at(-1);
  return { ageMs: now - (latest?.startedAt ?? 0), lifetimeMs: latest?.cacheLifetimeMs ?? 0 };
}

/** Puts the live session to the same policy that `spillway replay` uses. */
export function weighSession(
  { home, settings, now }: Runtime,
  session: string,
  requests: readonly PricedExchange[],
  plan: SweepPlan,
  hostIsCompacting: boolean = false,
): LongSessionDecision {
  const { actedAfter } = readState(home, session);
  let state = newThreadState();
  for (const [at, request] of requests.entries()) {
    if (at > 0 && request.opensContext) state = noteSummary(state);
    state = noteRequest(state, request, settings['longSessions.keepRecent']);
    if (at + 1 === actedAfter) state.requestsSinceChange = 0;
  }
  return decideLongSession(notePlan(state, plan), { now: now(), hostIsCompacting }, settings);
}
