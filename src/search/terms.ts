import { firstOfEach } from '../reduce/lists.ts';
import { forEachWord, isDigitAt, isUnspacedAt, stemOf } from './words.ts';

/** Something to look for: one word in any of its forms, or words in a row with any marks between them. */
export interface Term {
  /** In lower case. One for a word, more for a phrase. */
  words: string[];
  /** `name` is an identifier, path, number or version. `pair` is two neighbouring plain words. */
  kind: 'word' | 'name' | 'pair';
  /** A name as it was typed, in lower case. `a_b` also finds `aB`, but less well. */
  spelling?: string;
}

const MAX_TERMS = 80;
const MAX_TERM_CHARS = 200;

/** Blanks, punctuation and symbols. Listed, because a negated class that ignores case is slow to compile. */
const MARK = '[\\t -/:-@[-`{-~\\u2010-\\u20bf\\u2190-\\u27bf\\u3000-\\u303f]';

const STOP_WORDS =
  'a about after again all also am an and any are aren as at be because been before being both but by can cannot could ' +
  'couldn d did didn do does doesn doing don each else for from get gets got had has hasn have haven having he her here ' +
  'him his how i if in into is isn it its just let lets ll m many me might more most much must my no nor not now of off ' +
  'ok okay on once one only onto or other our ours out over own please re s same shall she should shouldn so some such t ' +
  'than thank thanks that the their them then there these they this those through to too up us ve very via was wasn we ' +
  'were weren what whats when where whether which while who whom whose why will with won would wouldn yes yet you your';

function word(text: string): Term {
  return { words: [text], kind: /\d/.test(text) ? 'name' : 'word' };
}

interface Identifier {
  words: string[];
  start: number;
  end: number;
}

/** `fooBar baz` has two identifiers, and the first has two words. */
function identifiersIn(text: string): Identifier[] {
  const identifiers: Identifier[] = [];
  forEachWord(text, (start, end, joined) => {
    const open = joined ? identifiers.pop() : undefined;
    const words = [...(open?.words ?? []), text.slice(start, end).toLowerCase()];
    identifiers.push({ words, start: open?.start ?? start, end });
  });
  return identifiers;
}

/** With no spaces to go by, each two neighbouring characters stand for a word. */
function unspacedTerms(run: string[]): Term[] {
  return run.length === 1 ? run.map(word) : run.slice(1).map((char, at) => word(`${run[at]}${char}`));
}

/** The terms of one run of non-blank characters, such as `src/cartTotals.ts:18`. */
function chunkTerms(chunk: string): Term[] {
  const identifiers = identifiersIn(chunk);
  const words = identifiers.flatMap((identifier) => identifier.words);
  if (isUnspacedAt(chunk, 0)) return unspacedTerms(words);
  const whole = { words, start: identifiers[0]?.start, end: identifiers.at(-1)?.end };
  const names = (/\w['’]\w/.test(chunk) ? identifiers : [...identifiers, whole])
    .filter((name) => name.words.length > 1)
    .map(({ words, start, end }): Term => ({ words, kind: 'name', spelling: chunk.slice(start, end).toLowerCase() }));
  return [...words.map(word), ...names];
}

function chunksOf(query: string): string[] {
  let spaced = '';
  for (let at = 0; at < query.length; at++) {
    spaced += isUnspacedAt(query, at) === isUnspacedAt(query, at - 1) ? query[at] : ` ${query[at]}`;
  }
  return spaced.split(/\s+/).map((chunk) => chunk.slice(0, MAX_TERM_CHARS));
}

/** What a question or a name asks for. Words that only hold a sentence together are left out. */
export function termsOf(query: string): Term[] {
  const stopWords = new Set(STOP_WORDS.split(' '));
  const isWanted = ({ words }: Term): boolean => words.length > 1 || !stopWords.has(words.join(''));
  const chunks = chunksOf(query.normalize()).map(chunkTerms);
  const pairs = chunks.slice(1).flatMap((right, at): Term[] => {
    const both = [...(chunks[at] ?? []), ...right];
    const isPair = right.length === 1 && both.length === 2 && both.every(isWanted);
    return isPair ? [{ words: both.flatMap((term) => term.words), kind: 'pair' }] : [];
  });
  const terms = [...chunks.flat().filter(isWanted), ...pairs];
  return firstOfEach(terms, ({ words }) => words.map(stemOf).join(' ')).slice(0, MAX_TERMS);
}

/** The whole query as one phrase, which finds a pasted message and a query of stop words alone. */
export function phraseOf(query: string): Term | undefined {
  const words = identifiersIn(query.normalize().slice(0, MAX_TERM_CHARS)).flatMap((identifier) => identifier.words);
  return words.length > 0 ? { words, kind: 'pair' } : undefined;
}

/** The source of a pattern for where a term may start. Words hold no marks, so nothing needs escaping. */
export function patternOf({ words }: Term): string {
  if (words.length === 1) return words.map(stemOf).join('');
  return words.reduce((source, next) => {
    const minMarks = isDigitAt(source, source.length - 1) && isDigitAt(next, 0) ? 1 : 0;
    return `${source}${MARK}{${minMarks},4}${next}`;
  });
}
