import { readFileSync } from 'node:fs';
import { getEncoding } from 'js-tiktoken';
import { expect, test } from 'vitest';
import { estimateResultTokens, estimateTokens } from '../../src/core/token-estimate.ts';

const o200k = getEncoding('o200k_base');

test.each(['pytest-v-fail', 'cat-source', 'json-pretty-anomaly', 'git-diff'])(
  'the estimate for %s is within a fifth of o200k',
  (name) => {
    const text = readFileSync(new URL(`../../bench/corpus/${name}/output.txt`, import.meta.url), 'utf8').slice(0, 6000);
    expect(Math.abs(estimateTokens(text) / o200k.encode(text).length - 1)).toBeLessThan(0.2);
  },
);

test.each(['pytest-v-fail', 'grep-rn-many', 'git-diff'])('sampling %s gives nearly the same estimate', (name) => {
  const text = readFileSync(new URL(`../../bench/corpus/${name}/output.txt`, import.meta.url), 'utf8');
  expect(estimateResultTokens(text) / estimateTokens(text)).toBeCloseTo(1, 1);
});

test('a long run of one mark is not counted as one token', () => {
  expect(estimateTokens('='.repeat(64_000))).toBe(1000);
  expect(estimateTokens('')).toBe(0);
});
