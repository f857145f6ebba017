import type { Need, Source } from './evidence.ts';

/** A preview is judged by the calls of this many requests. A swept result can be missed for as long as its context lasts. */
export const FETCH_BACK_WINDOW_REQUESTS = 5;

/** Something that the model would not have had in its context. */
export interface Absent {
  /** What fetching it back adds to the context: all of it. */
  tokens: number;
  /** The number of the request that was the first to go without it. */
  since: number;
  /** The rule that hid it; absent for what a sweep moved. */
  rule?: string;
}

/** What is out of the model's sight in one simulated context. */
export interface Sight {
  hide(source: Source, absent: Absent): void;
  /** Brings back, and gives, what the calls of request number `now` could not have been written without. */
  fetchFor(needs: readonly Need[], now: number, windowRequests?: number): Absent[];
}

const keyOf = ({ part, callId }: Source): string => `${part} ${callId}`;

export function newSight(): Sight {
  const absent = new Map<string, Absent>();
  return {
    hide: (source, what) => void absent.set(keyOf(source), what),
    fetchFor: (needs, now, windowRequests = FETCH_BACK_WINDOW_REQUESTS) =>
      needs.flatMap((need) => {
        if (!need.every((source) => absent.has(keyOf(source)))) return [];
        const key = need.map(keyOf).findLast((held) => {
          const { rule, since = 0 } = absent.get(held) ?? {};
          return rule === undefined || now - since < windowRequests;
        });
        const fetched = absent.get(key ?? '');
        absent.delete(key ?? '');
        return fetched ?? [];
      }),
  };
}
