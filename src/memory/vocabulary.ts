import type { Term } from '../search/terms.ts';
import { isUnspacedAt, stemOf } from '../search/words.ts';
import common from './common-words.json';
import vocabulary from './vocabulary.json';

/**
 * How much a shared word says about two texts having one subject. A store of a few memories cannot show which words
 * are common, so lists do: `everyday` words are in most prompts, and `general` ones in most projects. Any other word
 * goes from `general` to `uncommon` by its place among the common words, and is `rare` if it is not among them.
 */
const WEIGHT = { everyday: 0.15, general: 0.5, uncommon: 1, rare: 1.5, name: 0.8, pair: 0.5 };
const MIN_WORD_CHARS = 2;
/** Japanese writes its particles and endings in hiragana. */
const GRAMMAR_OR_COUNT = /[\u3040-\u309f]|^\d{1,2}$/;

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

function weightByFrequency(word: string): number {
  const forms = new Set([word, word.replace(/(?:s|ed|ing)$/, ''), word.replace(/d$/, '')]);
  const places = [...forms].map((form) => common.words.indexOf(` ${form} `)).filter((at) => at >= 0);
  if (places.length === 0) return WEIGHT.rare;
  return WEIGHT.general + (WEIGHT.uncommon - WEIGHT.general) * Math.sqrt(Math.min(...places) / common.words.length);
}

export function termWeight({ words, kind }: Term): number {
  const [word = ''] = words;
  const isIn = (lists: readonly string[]): boolean => lists.some((list) => hasFormOf(list, word));
  if (words.length > 1) return kind === 'pair' ? WEIGHT.pair : WEIGHT.name;
  if (word.length < MIN_WORD_CHARS || GRAMMAR_OR_COUNT.test(word) || isIn(vocabulary.everyday)) return WEIGHT.everyday;
  // Two characters of an unspaced script may be a word, or the end of one and the start of the next.
  if (/^\d{3}$/.test(word) || isUnspacedAt(word, 0) || isIn(vocabulary.general)) return WEIGHT.general;
  return weightByFrequency(word);
}

export function isSpecific(ownWeight: number): boolean {
  return ownWeight > WEIGHT.general;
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
