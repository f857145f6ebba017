import { stemOf } from '../search/stem.ts';
import type { Term } from '../search/terms.ts';
import vocabulary from './vocabulary.json';

/**
 * How much a shared word says about two texts having one subject. A store of a few memories cannot show which
 * words are common, so the lists do: `everyday` words are in most prompts, and `general` ones in most projects.
 */
const TELLING = { everyday: 0.15, general: 0.5, other: 1, name: 0.8, pair: 0.5 };
const MIN_TELLING_CHARS = 2;

/** Looks the stem up in place, which spares every prompt the stemming of whole lists. */
function hasFormOf(list: string, word: string): boolean {
  const stem = stemOf(word);
  for (let at = list.indexOf(stem); at >= 0; at = list.indexOf(stem, at + 1)) {
    if (at > 0 && list[at - 1] !== ' ') continue;
    const end = list.indexOf(' ', at);
    if (stemOf(list.slice(at, end < 0 ? undefined : end)) === stem) return true;
  }
  return false;
}

export function tellingOf({ words, kind }: Term): number {
  const [word = ''] = words;
  if (words.length > 1) return kind === 'pair' ? TELLING.pair : TELLING.name;
  if (word.length < MIN_TELLING_CHARS || /^\d{1,2}$/.test(word)) return TELLING.everyday;
  if (vocabulary.everyday.some((list) => hasFormOf(list, word))) return TELLING.everyday;
  return /^\d{3}$/.test(word) || vocabulary.general.some((list) => hasFormOf(list, word))
    ? TELLING.general
    : TELLING.other;
}

/** Other words for the same thing, such as `db` for `database`. */
export function wordsAlike({ words }: Term): Term[] {
  const word = words.join('');
  return vocabulary.alike
    .filter((group) => hasFormOf(group, word))
    .flatMap((group) => group.split(' '))
    .filter((other) => stemOf(other) !== stemOf(word))
    .map((other) => ({ words: [other], kind: 'word' }));
}
