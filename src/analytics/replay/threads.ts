import { groupedBy, total } from '../../core/lists.ts';
import type { RequestUsage } from '../../core/usage.ts';
import { likelyCost, type Prices } from '../../cost/prices.ts';
import { addRequest, findRequest, originalsOf, type RequestSet } from '../../sessions/request-set.ts';
import { usageOf } from '../../sessions/thread.ts';
import type { Source } from '../derived.ts';
import { type Priced, priceRequests } from '../savings/carrying.ts';
import type { RecordedRequest, Recording } from './recording.ts';

export interface Step extends Priced<RecordedRequest> {
  /** A fork or a resume copied this request from another transcript, where it is counted. */
  isCopy: boolean;
}

/** One agent's requests, priced and ready to be played again. */
export interface RecordedThread extends Source, Omit<Recording, 'requests'> {
  /** Forks that share a history are one session: the summary that ends one of them pays off in another. */
  session: string;
  steps: Step[];
  /** Those that are no copies. */
  ownSteps: Step[];
  /** What its side requests cost, which no way of saving changes. */
  sideUsd: number;
}

/** A request counts once, in the longest main thread that holds it. */
export function toThreads(recordings: readonly (Source & Recording)[], prices: Prices): RecordedThread[] {
  const seen: RequestSet<RequestUsage & { owner: string }> = new Map();
  const families = new Map<string, string>();
  const originals = new Map(
    [...groupedBy(recordings, ({ reader }) => reader)].flatMap(([{ copyGapMs }, own]) => [
      ...originalsOf(own.flatMap(usageOf), copyGapMs),
    ]),
  );
  const original = (usage: RequestUsage): RequestUsage => originals.get(usage) ?? usage;
  const threads = recordings
    .toSorted(
      (a, b) =>
        Number(a.isSubagent) - Number(b.isSubagent) ||
        b.requests.length - a.requests.length ||
        a.path.localeCompare(b.path),
    )
    .map(({ requests, ...about }) => {
      const id = requests.at(-1)?.usage.session ?? about.path;
      const owners = requests.map(({ usage }) => findRequest(seen, original(usage))?.owner);
      const session = families.get(id) ?? owners.find(Boolean) ?? id;
      families.set(id, session);
      for (const { usage } of requests) addRequest(seen, { ...original(usage), owner: session });
      const steps = priceRequests(requests, prices).map((step, at) => ({ ...step, isCopy: owners[at] !== undefined }));
      return { ...about, session, steps, ownSteps: steps.filter(({ isCopy }) => !isCopy) };
    });
  return threads.map((thread) => {
    const sideRequests = thread.sideRequests.filter(
      (usage) => addRequest(seen, { ...original(usage), owner: '' }) === 'new',
    );
    return { ...thread, sideRequests, sideUsd: total(sideRequests, (usage) => likelyCost(prices, usage)) };
  });
}
