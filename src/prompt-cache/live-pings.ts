import { type CacheClock, followThread, loadThread, otherThreads, saveThread } from '../compression/live-thread.ts';
import type { Runtime } from '../config/runtime.ts';
import type { Origin } from '../core/events.ts';
import type { TokenCounts } from '../core/usage.ts';
import { costAt, likelyRates, loadPrices } from '../cost/prices.ts';
import { recordPing } from '../cost/record-levers.ts';
import type { ModelRequest } from '../sessions/thread.ts';
import { nextPingAt, notePing, takesPings, type Wait } from './keep-warm.ts';

export type PingQuestion = CacheClock & Pick<Wait, 'waitingFor'>;

/** When a live thread's next ping is due, if one is worth sending at all. */
export function pingDueAt(
  runtime: Runtime,
  origin: Origin,
  requests: readonly ModelRequest[],
  question: PingQuestion,
): number | undefined {
  if (!takesPings(origin.model ?? '')) return undefined;
  const { state } = followThread(runtime, origin, requests, question);
  return nextPingAt(state, { ...question, otherThreads: otherThreads(runtime, origin) }, runtime.settings);
}

/** Charges a ping to the ledger, and to the budget that bounds the later ones. */
export function chargePing(runtime: Runtime, origin: Origin, startedAt: number, usage: TokenCounts): void {
  const thread = loadThread(runtime, origin);
  const rates = likelyRates(loadPrices(runtime.home), { ...usage, model: origin.model ?? '', fast: false });
  saveThread(runtime, origin, { ...thread, state: notePing(thread.state, startedAt, costAt(rates, usage)) });
  recordPing(runtime, origin, usage);
}
