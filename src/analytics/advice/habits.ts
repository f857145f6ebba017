import { roundedUsd } from '../../core/figures.ts';
import { groupedBy, total } from '../../core/lists.ts';
import { isIdleSummaryDue } from '../../cost/thread-state.ts';
import type { ClientSetup } from '../../sessions/reader.ts';
import type { Replay } from '../replay/replay.ts';
import type { Step } from '../replay/threads.ts';
import { asLeft, wasWarm } from '../savings/carrying.ts';
import { type CacheMiss, chargeFor } from '../usage/why/request-charge.ts';
import type { Habit } from './advice.ts';

const HABITS: Record<CacheMiss['reason'], Pick<Habit, 'title' | 'instead'>> = {
  expired: {
    title: 'Coming back to a long session after its cache has expired',
    instead: 'If the next task is a new one, start a new session for it.',
  },
  modelChanged: {
    title: 'Changing the model in mid-session',
    instead: 'Each model has a cache of its own, so choose one at the start, or give the other a subagent.',
  },
  notKept: {
    title: 'Requests that the provider did not serve from its cache',
    instead: 'It promises no hit, so a smaller context is the only remedy.',
  },
  prefixChanged: {
    title: 'Changing tools, settings or earlier history in mid-session',
    instead: 'Set up MCP servers, plugins and modes before you start. The host causes some of these by itself.',
  },
};

/** An expiry that today's client would not have: it has a longer lifetime now, or summarises while the user is away. */
function isMended(client: ClientSetup | undefined, previous: Step, step: Step): boolean {
  const isKept = step.startedAt - previous.startedAt < (client?.cacheLifetimeMs ?? 0);
  const isSummarised = previous.waitsFor === 'prompt' && isIdleSummaryDue(client, asLeft(previous), step.startedAt);
  return !wasWarm(previous, step) && (isKept || isSummarised);
}

/** The costliest first. */
export function habitsIn({ threads, prices, clients }: Replay): Habit[] {
  const misses = threads.flatMap(({ steps, reader }) =>
    steps.flatMap((step, at) => {
      const previous = steps[at - 1];
      if (!previous || step.isCopy || step.opensContext || isMended(clients.get(reader), previous, step)) return [];
      return chargeFor(prices, step.usage, previous.usage)?.miss ?? [];
    }),
  );
  return [...groupedBy(misses, ({ reason }) => reason)]
    .map(([reason, group]) => ({
      reason,
      ...HABITS[reason],
      requests: group.length,
      cost_usd: roundedUsd(total(group, ({ cost }) => cost)),
    }))
    .sort((a, b) => b.cost_usd - a.cost_usd);
}
