import { type PricedExchange, priceExchanges } from '../../analytics/savings/carrying.ts';
import { total } from '../../analytics/savings/figures.ts';
import { readThread } from '../../analytics/savings/thread.ts';
import { sessionArtifacts } from '../../artifacts/index-log.ts';
import type { Runtime } from '../../config/runtime.ts';
import { costOf, loadPrices } from '../../cost/prices.ts';
import { readState } from '../checkpoint/session-state.ts';
import type { SweepPlan } from '../policy/choose-sweep.ts';
import { decideLongSession, type LongSessionDecision, type LongSessionState } from '../policy/decide.ts';
import { textField } from '../tool-uses.ts';
import { SWEEP_RULE } from './keep-item.ts';

/** A session's requests so far, as its transcript tells them. */
export function pricedRequests({ home }: Runtime, transcript: string): PricedExchange[] {
  return priceExchanges(readThread(transcript).exchanges, loadPrices(home));
}

export function cacheOf(requests: readonly PricedExchange[], now: number): LongSessionState['cache'] {
  const latest = requests.at(-1);
  return { ageMs: now - (latest?.usage.at ?? 0), lifetimeMs: latest?.cacheLifetimeMs ?? 0 };
}

/** A swept item counts as fetched back once a later call names its artifact, or reads its file again. */
function fetchBacksOf(
  home: string,
  session: string,
  requests: readonly PricedExchange[],
): LongSessionState['fetchBacks'] {
  const swept = sessionArtifacts(home, session).filter(({ rule }) => rule === SWEEP_RULE);
  const lastNamedAt = new Map<string, number>();
  for (const { usage, reply } of swept.length > 0 ? requests : []) {
    for (const { name, input } of reply.calls) {
      const ids = textField(input, 'command').match(/(?<=spillway show )\w+/g) ?? [];
      for (const named of name === 'Read' ? [textField(input, 'file_path')] : ids) lastNamedAt.set(named, usage.at);
    }
  }
  const isFetched = ({ id, subject, at }: (typeof swept)[number]): boolean =>
    lastNamedAt.has(id) || (lastNamedAt.get(subject) ?? 0) > at;
  return { moved: swept.length, fetched: swept.filter(isFetched).length };
}

/** Puts the live session to the same cost model that `spillway replay` uses. */
export function weighSession(
  runtime: Runtime,
  session: string,
  requests: readonly PricedExchange[],
  plan: SweepPlan,
  hostIsCompacting: boolean = false,
): LongSessionDecision | undefined {
  const [first, latest] = [requests[0], requests.at(-1)];
  if (!first || !latest) return undefined;
  const opened = requests.findLastIndex(({ opensContext }) => opensContext);
  const { sweptTokens, actedAfter = 0 } = readState(runtime.home, session);
  const changedAfter = Math.max(opened, actedAfter);
  const prices = loadPrices(runtime.home);
  return decideLongSession({
    contextTokens: latest.contextTokens + latest.usage.output,
    prefixTokens: Math.min(first.contextTokens, latest.contextTokens),
    sweep: { items: plan.items.length, freedTokens: plan.freedTokens },
    prices: latest.prices,
    cache: cacheOf(requests, runtime.now()),
    requests: requests.length,
    requestsSinceChange: changedAfter > 0 ? requests.length - changedAfter : undefined,
    lastChange: sweptTokens && opened >= actedAfter ? 'sweep' : 'summary',
    sweptTokens,
    spent: total(requests, ({ usage }) => costOf(prices, usage) ?? 0),
    maxRisk: runtime.settings['longSessions.maxRisk'],
    fetchBacks: fetchBacksOf(runtime.home, session, requests),
    compactFromTokens: runtime.settings['longSessions.compactFromTokens'],
    hostIsCompacting,
  });
}
