import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dueSweepTokens, noteSweep } from '../../../src/compression/sweep/weigh.ts';
import { noteSummary, sweepableTokens } from '../../../src/cost/thread-state.ts';
import { afterRequests, HOUR } from '../../support/thread-state.js';

const grownTo = (tokens, requests = 150) => afterRequests(requests, { growth: (tokens - 25_000) / requests });
const [SHORT, LONG] = [grownTo(120_000, 50), grownTo(250_000)];

function freed(state, { idleMs = 0, maxRisk = 0.15, planned = sweepableTokens(state), ...moment } = {}) {
  const when = { now: state.cachedAt + idleMs, model: 'claude-opus-5-5', ...moment };
  return dueSweepTokens(state, planned, when, { 'longSessions.maxRisk': maxRisk });
}

test.each([
  ['a warm, short history is left alone', SHORT, {}, false],
  ['and so it is until the cache has lapsed', SHORT, { idleMs: HOUR - 1 }, false],
  ['a cold one is swept', SHORT, { idleMs: HOUR }, true],
  ['even where nothing may be staked', SHORT, { idleMs: HOUR, maxRisk: 0 }, true],
  ['unless there is little to free', SHORT, { idleMs: HOUR, planned: 19_000 }, false],
  ['a warm history is not swept just under 200k', grownTo(199_000), {}, false],
  ['but is just over it', grownTo(201_000), {}, true],
  ['unless that stakes too much of the bill', LONG, { maxRisk: 0.02 }, false],
  ['or it has not yet cost as much to carry as to remove', grownTo(220_000, 30), { maxRisk: 1 }, false],
  [
    'or it would only put off the summary of this model',
    LONG,
    { maxRisk: 1, planned: 140_000, compactsAt: 210_000 },
    false,
  ],
  ['which a larger model does not have coming', LONG, { maxRisk: 1, planned: 140_000, compactsAt: 900_000 }, true],
  ['a short history is swept when its summary is near', SHORT, { compactsAt: 140_000 }, true],
  ['and not while that is far', SHORT, { compactsAt: 160_000 }, false],
])('%s', (_name, state, moment, isDue) => {
  expect(freed(state, moment) > 0).toBe(isDue);
});

test('thinking counts as freed only where it goes', () => {
  const state = afterRequests(60, { growth: 2000, outputTokens: 500, thinkingTokens: 500 });
  const moment = { idleMs: HOUR, planned: 40_000 };
  expect([freed(state, moment), freed(state, { ...moment, model: 'gpt-5.5' })]).toEqual([70_000, 40_000]);
});

test.each([
  ['sweep', (state) => noteSweep(state, sweepableTokens(state))],
  ['summary', noteSummary],
])('after a %s the context gets fifteen requests of work', (_name, change) => {
  const later = (requests) => afterRequests(requests, { from: change(LONG), outputTokens: 9000, thinkingTokens: 9000 });
  expect([14, 15].map((requests) => freed(later(requests), { idleMs: HOUR }) > 0)).toEqual([false, true]);
});

test('history that a fork copied is not its own to stake', () => {
  const fork = afterRequests(150, { growth: 1500, costUsd: 0 });
  expect([freed(fork), freed(fork, { idleMs: HOUR }) > 0]).toEqual([0, true]);
});

test('what can be swept leaves out the prefix and the latest replies, and starts again when the context shrinks', () => {
  const state = afterRequests(30, { growth: 1000, outputTokens: 300, thinkingTokens: 200 });
  expect(sweepableTokens(state)).toBe(10 * 1100 + 30 * 200);
  expect(afterRequests(1, { from: LONG, inputTokens: 40_000 })).toMatchObject({ rentUsd: 0, requestsSinceChange: 1 });
});

test('a cold cache never makes a sweep less welcome', () => {
  const holds = fc.property(fc.integer({ min: 1, max: 200 }), fc.nat(5000), (requests, growth) => {
    const state = afterRequests(requests, { growth });
    expect(freed(state, { idleMs: HOUR })).toBeGreaterThanOrEqual(freed(state));
  });
  fc.assert(holds, { seed: 11, numRuns: 25 });
});
