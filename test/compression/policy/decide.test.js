import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decideLongSession } from '../../../src/compression/policy/decide.ts';

const HOUR = 3_600_000;
const COLD = { ageMs: 2 * HOUR, lifetimeMs: HOUR };
const LONG = {
  contextTokens: 400_000,
  prefixTokens: 25_000,
  sweep: { items: 40, freedTokens: 80_000 },
  prices: { cacheRead: 0.1, cacheWrite: 2, output: 5 },
  cache: { ageMs: 0, lifetimeMs: HOUR },
  requests: 300,
  spent: 7e6,
  compactFromTokens: 200_000,
  maxRisk: 0.05,
};
const MOSTLY_RESULTS = { contextTokens: 180_000, sweep: { items: 15, freedTokens: 130_000 } };
const decide = (changes) => decideLongSession({ ...LONG, ...changes });

test.each([
  ['a long context is summarised, though a sweep would pay too', { cache: COLD }, 'compact'],
  ['a context that is mostly old results is swept', MOSTLY_RESULTS, 'sweep'],
  [
    'a small context carries on',
    { contextTokens: 45_000, sweep: { items: 1, freedTokens: 15_000 }, cache: COLD },
    'carry-on',
  ],
  ['a young session carries on', { ...MOSTLY_RESULTS, requests: 5 }, 'carry-on'],
  [
    'a small sweep does not pay for rewriting a warm cache',
    { contextTokens: 190_000, sweep: { items: 5, freedTokens: 20_000 } },
    'carry-on',
  ],
  [
    'the same sweep pays once the cache is cold',
    { contextTokens: 190_000, sweep: { items: 5, freedTokens: 20_000 }, cache: COLD },
    'sweep',
  ],
  [
    'a session that fetches most things back is not swept again',
    { ...MOSTLY_RESULTS, fetchBacks: { moved: 80, fetched: 70 } },
    'carry-on',
  ],
  ['no summary follows a summary', { requestsSinceChange: 1, lastChange: 'summary' }, 'carry-on'],
  [
    'a sweep does not make a summary wait',
    { contextTokens: 190_000, sweptTokens: 50_000, requestsSinceChange: 1, lastChange: 'sweep' },
    'compact',
  ],
  ['a change that would stake too much of the bill waits', { spent: 1_000_000 }, 'carry-on'],
  ['the host’s compaction goes ahead when a sweep frees little', { hostIsCompacting: true }, 'compact'],
  ['a sweep that frees most answers the host’s compaction', { ...MOSTLY_RESULTS, hostIsCompacting: true }, 'sweep'],
  [
    'but not twice in a row',
    { ...MOSTLY_RESULTS, hostIsCompacting: true, requestsSinceChange: 2, lastChange: 'sweep' },
    'compact',
  ],
])('%s', (_name, changes, action) => {
  expect(decide(changes).action).toBe(action);
});

test('a summary’s saving is the rent it avoids, less the fork, the summary and the way back to work', () => {
  const after = 25_000 + 12_000 + 40_000;
  const cost = 2 * 400_000 * 0.1 + 12_000 * 5 + 52_000 * 2 + 5 * (after * 0.1 + 150 * 5);
  const decision = decide();
  expect(decision).toMatchObject({ action: 'compact', contextTokensAfter: after, horizonRequests: 100 });
  expect(decision.expectedSaving).toBeCloseTo((400_000 - after) * 100 * 0.13 - cost);
});

test('whatever is advised is expected to pay, and a cold cache never makes it pay less', () => {
  const state = fc.record({
    contextTokens: fc.integer({ min: 25_000, max: 1_000_000 }),
    sweep: fc.record({ items: fc.nat(300), freedTokens: fc.nat(500_000) }),
    requests: fc.nat(1000),
  });
  const holds = fc.property(state, (changes) => {
    const warm = decide(changes);
    expect(warm.expectedSaving > 0).toBe(warm.action !== 'carry-on');
    expect(decide({ ...changes, cache: COLD }).expectedSaving).toBeGreaterThanOrEqual(warm.expectedSaving);
  });
  fc.assert(holds, { seed: 11, numRuns: 500 });
});
