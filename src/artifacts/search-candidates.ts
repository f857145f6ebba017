import { total } from '../core/lists.ts';
import type { Term } from '../search/terms.ts';
import { filterTestOf } from '../search/word-filter.ts';
import type { IndexEntry } from './search-index.ts';

export interface Candidates {
  /** Those that may hold the most and the rarest terms come first; then this project's, then the newest. */
  inOrder: { id: string; score: number }[];
  weights: Map<Term, number>;
}

/** A filter knows nothing of word order, so plain phrases are left out, or taken word by word if they are all there is. */
function testable(terms: readonly Term[]): Term[] {
  const others = terms.filter(({ kind }) => kind !== 'pair');
  return others.length > 0
    ? others
    : terms.flatMap(({ words }) => words.map((word): Term => ({ words: [word], kind: 'word' })));
}

/** Scores each artifact by the weight of the terms that it may hold. */
export function candidatesFor(terms: readonly Term[], entries: readonly IndexEntry[], here: string): Candidates {
  const filters = entries.map(({ filter }) => filter);
  const tested = testable(terms).map((term) => {
    const strengths = filters.map(filterTestOf(term));
    return { term, strengths, weight: Math.log(1 + entries.length / (1 + total(strengths, Number))) };
  });
  const scoreAt = (index: number): number => total(tested, ({ weight, strengths }) => weight * (strengths[index] ?? 0));
  const inOrder = entries
    .map(({ id, at, project }, index) => ({ id, at, isHere: Number(project === here), score: scoreAt(index) }))
    .sort((a, b) => b.score - a.score || b.isHere - a.isHere || b.at - a.at);
  return { inOrder, weights: new Map(tested.map(({ term, weight }) => [term, weight])) };
}
