import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matcherOf, STRENGTH } from '../../src/search/matcher.ts';
import { passagesOf } from '../../src/search/passages.ts';
import { termsOf } from '../../src/search/terms.ts';
import { filterTestOf, wordFilterOf } from '../../src/search/word-filter.ts';

const piece = fc.constantFrom(...'cart Total HTTP logs logging 42 7 é Адрес 数 据 😀 _ - . / :'.split(' '), ' ', '\n');
const text = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(''));

test('every word of a text is found in it, by the scan and by its filter', () => {
  fc.assert(
    fc.property(text, (each) => {
      for (const term of termsOf(each).filter(({ words }) => words.length === 1)) {
        expect(filterTestOf(term)(wordFilterOf(each))).toBe(STRENGTH.exact);
        expect([...matcherOf(term)(passagesOf([each])).values()]).toContain(STRENGTH.exact);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a filter seldom claims a word that is not there', () => {
  const filter = wordFilterOf(Array.from({ length: 2000 }, (_, at) => 100_000 + at).join(' '));
  const claimed = Array.from({ length: 5000 }, (_, at) => filterTestOf({ words: [`${200_000 + at}`] })(filter));
  expect(claimed.filter(Boolean).length).toBeLessThan(15);
});
