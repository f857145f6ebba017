import type { Runtime } from '../../config/runtime.ts';
import { roundedUsd } from '../../core/figures.ts';
import type { Prices } from '../../cost/prices.ts';
import type { TranscriptReader } from '../../sessions/reader.ts';
import { savedBySession } from '../savings/summary.ts';
import { personOf, type Request } from '../usage/request.ts';
import { type GroupUsage, usageByGroup } from '../usage/totals.ts';

export type PersonUsage = GroupUsage & { person: string; savedUsd: number };

interface TeamUsage {
  runtime: Runtime;
  readers: TranscriptReader[];
  prices: Prices;
  requests: readonly Request[];
  /** By session, from exports. */
  includedSavings: ReadonlyMap<string, number>;
}

/** Each session's net saving in dollars, as `stats` gives it. */
export function savingsOf({ runtime, readers, requests, includedSavings }: TeamUsage): Map<string, number> {
  const own = new Set(requests.flatMap(({ session, included }) => (included ? [] : session)));
  return new Map([
    ...includedSavings,
    ...savedBySession(runtime, own, { readers, maxBytes: Number.POSITIVE_INFINITY }),
  ]);
}

/** The costliest last. A session's saving counts whole, for the first person with a request in it. */
export function usageByPerson(usage: TeamUsage): PersonUsage[] {
  const unclaimed = savingsOf(usage);
  const saved = new Map<string, number>();
  for (const request of usage.requests) {
    saved.set(personOf(request), (saved.get(personOf(request)) ?? 0) + (unclaimed.get(request.session) ?? 0));
    unclaimed.delete(request.session);
  }
  return usageByGroup(usage.requests, usage.prices, personOf, (first) => ({ person: personOf(first) }))
    .map((row) => ({ ...row, savedUsd: roundedUsd(saved.get(row.person) ?? 0) }))
    .sort((a, b) => a.totalCost - b.totalCost);
}
