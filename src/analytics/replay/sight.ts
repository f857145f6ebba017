import type { Need, Source } from './evidence.ts';

/** Something that the model would not have had in its context. */
export interface Absent {
  source: Source;
  /** What fetching it back adds to the context: all of it. */
  tokens: number;
  /** The rule that hid it; absent for what a sweep moved. */
  rule?: string;
}

/** What is out of the model's sight in one simulated context. */
export interface Sight {
  hide(absent: Absent): void;
  /** Brings back, and gives, what a reply's calls could not have been written without. */
  fetchFor(needs: readonly Need[]): Absent[];
}

const toKey = ({ part, callId }: Source): string => `${part} ${callId}`;

export function newSight(): Sight {
  const absent = new Map<string, Absent>();
  return {
    hide: (what) => void absent.set(toKey(what.source), what),
    fetchFor: (needs) =>
      needs.flatMap((need) => {
        const newest = need.at(-1);
        if (!newest || !need.every((source) => absent.has(toKey(source)))) return [];
        const fetched = absent.get(toKey(newest));
        absent.delete(toKey(newest));
        return fetched ?? [];
      }),
  };
}
