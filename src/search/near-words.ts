import { Index } from 'flexsearch';

const MAX_VOCABULARY = 5000;

/** The word in the texts that a misspelt one most likely stands for: one with a letter more, or two letters swapped. */
export function nearWord(word: string, texts: readonly string[]): string | undefined {
  const alike = new RegExp(`\\b${word[0]}[a-z]{${word.length - 1},${word.length}}\\b`, 'gi');
  const found = texts.flatMap((text) => text.match(alike) ?? []).map((each) => each.toLowerCase());
  const vocabulary = [...new Set(found)].slice(0, MAX_VOCABULARY);
  // The default encoder folds repeated letters, so that `ofset` also finds `offset`.
  const index = new Index({ tokenize: 'tolerant' });
  for (const [id, each] of vocabulary.entries()) index.add(id, each);
  const [best] = index.search(word, { limit: 1 });
  return best === undefined ? undefined : vocabulary[Number(best)];
}
