import type { Passages } from './passages.ts';
import { patternOf, type Term } from './terms.ts';
import { isDigitAt, isUnspacedAt, isWordEdge, stemOf, wordEnd } from './words.ts';

/** How well a place in a text matches a term. */
export const STRENGTH = { exact: 1, otherForm: 0.85, start: 0.5, inside: 0.3 } as const;

const MIN_PART_CHARS = 3;
const MAX_ENDING_CHARS = 12;

/** Gives, for each passage that holds the term, how well it does. */
export type Matcher = (passages: Passages) => Map<number, number>;

/** 500 is part of `500ms`, and no part of `1500`. */
function splitsNumber(text: string, at: number): boolean {
  return isDigitAt(text, at - 1) && isDigitAt(text, at);
}

function partStrength(text: string, start: number, end: number): number {
  if (end - start < MIN_PART_CHARS) return 0;
  if (/^[\d.]+$/.test(text.slice(start, end)) && (splitsNumber(text, start) || splitsNumber(text, end))) return 0;
  return isWordEdge(text, start) ? STRENGTH.start : STRENGTH.inside;
}

type StrengthAt = (text: string, start: number, end: number) => number;

function phraseStrength(spelling: string | undefined): StrengthAt {
  return (text, start, end) => {
    if (!isWordEdge(text, start) || !isWordEdge(text, end)) return partStrength(text, start, end);
    return !spelling || text.slice(start, end).toLowerCase() === spelling ? STRENGTH.exact : STRENGTH.otherForm;
  };
}

function wordStrength(word: string): StrengthAt {
  const stem = stemOf(word);
  return (text, start) => {
    const end = start + word.length;
    if (text.slice(start, end).toLowerCase() === word && isWordEdge(text, start) && isWordEdge(text, end)) {
      return STRENGTH.exact;
    }
    const near = text.slice(start, end + MAX_ENDING_CHARS);
    const found = near.slice(0, wordEnd(near, 0)).toLowerCase();
    if (stemOf(found) === stem && isWordEdge(text, start)) return STRENGTH.otherForm;
    return near.toLowerCase().startsWith(word) ? partStrength(text, start, end) : 0;
  };
}

/** One native scan per term, as splitting every line into words would cost ten times as much. */
export function matcherOf(term: Term): Matcher {
  const [word = ''] = term.words;
  const pattern = new RegExp(patternOf(term), 'gi');
  const isPhrase = term.words.length > 1 || isUnspacedAt(word, 0);
  const strengthAt = isPhrase ? phraseStrength(term.spelling) : wordStrength(word);
  return ({ text, starts }) => {
    const strengths = new Map<number, number>();
    let passage = 0;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      while ((starts[passage + 1] ?? text.length) <= match.index) passage++;
      const strength = strengthAt(text, match.index, pattern.lastIndex);
      if (strength > (strengths.get(passage) ?? 0)) strengths.set(passage, strength);
      if (strength === STRENGTH.exact) pattern.lastIndex = starts[passage + 1] ?? text.length;
      else if (!isPhrase && strength > 0) pattern.lastIndex = Math.max(pattern.lastIndex, wordEnd(text, match.index));
    }
    return strengths;
  };
}
