import type { Term } from '../search/terms.ts';
import { filterTestOf } from '../search/word-filter.ts';
import type { IndexEntry } from './search-index.ts';

export interface Candidate {
  id: string;
  /** The weight of the terms that the artifact may hold. */
  score: number;
}

export interface Candidates {
  /** Those that may hold the most and the rarest terms come first; then this project's, then the newest. */
  inOrder: Candidate[];
  weights: Map<Term, number>;
}

/** A filter knows nothing of word order, so plain phrases are left out, or taken word by word if they are all there is. */
function testable(terms: readonly Term[]): Term[] {
  const others = terms.filter(({ kind }) => kind !== 'pair');
  return others.length > 0
    ? others
    : terms.flatMap(({ words }) => words.map((word): Term => ({ words: [word], kind: 'word' })));
}

/** Adds the term's weight to each entry that may hold it, and gives that weight. */
function addTermWeight(scores: Float32Array, term: Term, entries: readonly IndexEntry[]): number {
  const test = filterTestOf(term);
  const strengths = entries.map(({ filter }) => test(filter));
  const weight = Math.log(1 + entries.length / (1 + strengths.reduce((sum, strength) => sum + strength, 0)));
  for (let at = 0; at < scores.length; at++) scores[at] = (scores[at] ?? 0) + weight * (strengths[at] ?? 0);
  return weight;
}

export function candidatesFor(terms: readonly Term[], entries: readonly IndexEntry[], project: string): Candidates {
  const scores = new Float32Array(entries.length);
  const weights = new Map(testable(terms).map((term) => [term, addTermWeight(scores, term, entries)]));
  const inOrder = entries
    .map((entry, at) => ({
      id: entry.id,
      at: entry.at,
      isHere: entry.project === project ? 1 : 0,
      score: scores[at] ?? 0,
    }))
    .sort((a, b) => b.score - a.score || b.isHere - a.isHere || b.at - a.at);
  return { inOrder, weights };
}
