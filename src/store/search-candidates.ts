import type { Term } from '../search/terms.ts';
import { filterTestOf } from '../search/word-filter.ts';
import type { IndexEntry } from './search-index.ts';

export interface Candidate {
  id: string;
  /** The weight of the terms that the artifact may hold. */
  promise: number;
}

export interface Candidates {
  /** Those that may hold the most and the rarest terms come first; then this project's, then the newest. */
  inOrder: Candidate[];
  weights: Map<Term, number>;
}

export function candidatesFor(terms: readonly Term[], entries: readonly IndexEntry[], project: string): Candidates {
  const promises = new Float32Array(entries.length);
  const weights = new Map<Term, number>();
  for (const term of terms) {
    const test = filterTestOf(term);
    const strengths = new Float32Array(entries.length);
    let holders = 0;
    entries.forEach(({ filter }, at) => {
      strengths[at] = test(filter);
      holders += strengths[at];
    });
    const weight = Math.log(1 + entries.length / (1 + holders));
    for (let at = 0; at < promises.length; at++) promises[at] = (promises[at] ?? 0) + weight * (strengths[at] ?? 0);
    weights.set(term, weight);
  }
  const inOrder = entries
    .map((entry, at) => ({
      id: entry.id,
      at: entry.at,
      isHere: entry.project === project ? 1 : 0,
      promise: promises[at] ?? 0,
    }))
    .sort((a, b) => b.promise - a.promise || b.isHere - a.isHere || b.at - a.at);
  return { inOrder, weights };
}
