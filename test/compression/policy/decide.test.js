import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decideLongSession } from '../../../src/compression/policy/decide.ts';
import { weighSummary } from '../../../src/compression/policy/summary.ts';
import { noteFetchBack, notePlan, noteSweep, weighSweep } from '../../../src/compression/policy/sweep.ts';
import { DEFAULT_SETTINGS } from '../../../src/config/schema.ts';
import { noteSummary, sweepableTokens } from '../../../src/cost/thread-state.ts';
import { afterRequests, HOUR } from '../../support/thread-state.js';

const grownTo = (tokens, requests = 150) => afterRequests(requests, { growth: (tokens - 25_000) / requests });
const [SHORT, LONG] = [grownTo(120_000, 50), grownTo(250_000)];

function decide(state, { idleMs = 0, mode = 'sweep', maxRisk = 0.1, ...moment } = {}) {
  const settings = { ...DEFAULT_SETTINGS, 'longSessions.mode': mode, 'longSessions.maxRisk': maxRisk };
  return decideLongSession(state, { now: state.cachedAt + idleMs, ...moment }, settings).action;
}

const swept = (state) => noteSweep(state, { items: { length: 30 }, freedTokens: sweepableTokens(state) });

test.each([
  ['a warm, short history is left alone', SHORT, {}, 'carry-on'],
  ['and so it is until the cache has lapsed', SHORT, { idleMs: HOUR - 1 }, 'carry-on'],
  ['a cold one is swept', SHORT, { idleMs: HOUR }, 'sweep'],
  ['even where nothing may be staked', SHORT, { idleMs: HOUR, maxRisk: 0 }, 'sweep'],
  ['unless there is little to free', grownTo(50_000, 50), { idleMs: HOUR }, 'carry-on'],
  ['or the mode is off', SHORT, { idleMs: HOUR, mode: 'off' }, 'carry-on'],
  ['a warm history is not swept just under 200k', grownTo(199_000), {}, 'carry-on'],
  ['but is just over it', grownTo(201_000), {}, 'sweep'],
  ['unless that stakes too much of the bill', LONG, { maxRisk: 0.02 }, 'carry-on'],
  ['auto summarises a long one', grownTo(300_000), { mode: 'auto' }, 'compact'],
  ['but sweeps a subagent’s', grownTo(300_000), { mode: 'auto', isSubagent: true }, 'sweep'],
  ['a sweep answers the host’s compaction', SHORT, { hostIsCompacting: true }, 'sweep'],
  ['unless it frees little', notePlan(LONG, { freedTokens: 60_000 }), { hostIsCompacting: true }, 'compact'],
  ['or the mode only suggests', SHORT, { hostIsCompacting: true, mode: 'suggest' }, 'compact'],
])('%s', (_name, state, moment, action) => {
  expect(decide(state, moment)).toBe(action);
});

test('a sweep that would leave most of a long context gives way to the host’s summary', () => {
  const leaving = (left, tokens) =>
    notePlan(grownTo(tokens, 400), { freedTokens: tokens - left - grownTo(tokens, 400).thinkingTokens });
  const moments = [{ maxRisk: 1 }, { hostIsCompacting: true }, { idleMs: HOUR }];
  expect(moments.map((moment) => decide(leaving(140_000, 360_000), moment))).toEqual(['sweep', 'sweep', 'sweep']);
  expect(moments.map((moment) => decide(leaving(160_000, 360_000), moment))).toEqual(['carry-on', 'compact', 'sweep']);
  expect(decide(leaving(160_000, 400_000), { maxRisk: 1 })).toBe('sweep');
});

test('a warm sweep waits until the rent paid equals its cost, and no longer', () => {
  let state = grownTo(220_000, 25);
  while (decide(state, { maxRisk: 1 }) === 'carry-on') state = afterRequests(1, { from: state });
  const { costUsd } = weighSweep(state, state.cachedAt, false);
  expect(state.requests).toBeGreaterThan(30);
  expect(state.rentUsd).toBeGreaterThanOrEqual(costUsd);
  expect(state.rentUsd).toBeLessThan(1.2 * costUsd);
});

test('a summary must be expected to gain one and a half times its cost', () => {
  const state = grownTo(250_000);
  const { costUsd, contextTokensAfter } = weighSummary(state, state.cachedAt, 200_000);
  const breakEven = costUsd / ((250_000 - contextTokensAfter) * 0.1);
  const isDueAfter = (times) => weighSummary({ ...state, requests: times * breakEven }, state.cachedAt, 200_000).isDue;
  expect([1.1, 1.45, 1.55].map(isDueAfter)).toEqual([false, false, true]);
});

test.each([
  ['sweep', swept],
  ['summary', noteSummary],
])('after a %s the context gets fifteen requests of work', (_name, change) => {
  const later = (requests) => afterRequests(requests, { from: change(LONG), outputTokens: 9000, thinkingTokens: 9000 });
  expect([14, 15].map((requests) => decide(later(requests), { idleMs: HOUR }))).toEqual(['carry-on', 'sweep']);
});

test('an agent that keeps fetching back is not swept again', () => {
  const after = (fetchBacks) => {
    const state = afterRequests(100, { from: swept(LONG), growth: 2000 });
    return decide(Array.from({ length: fetchBacks }).reduce(noteFetchBack, state), { idleMs: HOUR });
  };
  expect([after(10), after(11)]).toEqual(['sweep', 'carry-on']);
});

test('history that a fork copied is not its own to stake', () => {
  const fork = afterRequests(150, { growth: 1500, costUsd: 0 });
  expect([decide(fork), decide(fork, { idleMs: HOUR })]).toEqual(['carry-on', 'sweep']);
});

describe('the estimate of what can be swept', () => {
  test('leaves out the prefix and the latest replies, but not their thinking', () => {
    const state = afterRequests(30, { growth: 1000, outputTokens: 300, thinkingTokens: 200 });
    expect(sweepableTokens(state)).toBe(10 * 1100 + 30 * 200);
  });

  test('gives way to a plan, so that a plan that frees little is not made again at once', () => {
    const planned = notePlan(SHORT, { freedTokens: 5000 });
    expect(sweepableTokens(planned)).toBeCloseTo(5000);
    expect(decide(afterRequests(1, { from: planned, growth: 2000 }), { idleMs: HOUR })).toBe('carry-on');
  });

  test('starts again when the context shrinks unannounced', () => {
    expect(afterRequests(1, { from: LONG, inputTokens: 40_000 })).toMatchObject({ rentUsd: 0, requestsSinceChange: 1 });
  });
});

test('the state survives JSON, and a cold cache never makes a sweep less welcome', () => {
  const holds = fc.property(fc.integer({ min: 1, max: 200 }), fc.nat(5000), (requests, growth) => {
    const state = afterRequests(requests, { growth });
    expect(JSON.parse(JSON.stringify(state))).toEqual(state);
    if (decide(state) === 'sweep') expect(decide(state, { idleMs: HOUR })).toBe('sweep');
  });
  fc.assert(holds, { seed: 11, numRuns: 25 });
});
