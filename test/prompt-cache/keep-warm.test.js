import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/config/schema.ts';
import { noteSummary } from '../../src/cost/thread-state.ts';
import { nextPingAt, notePing, takesPings } from '../../src/prompt-cache/keep-warm.ts';
import { afterRequests, HOUR } from '../support/thread-state.js';

const MINUTE = 60_000;
const IDLE = { 'promptCache.keepWarmWhileIdle': true };
const worked = (requests, cacheLifetimeMs = 5 * MINUTE) => afterRequests(requests, { cacheLifetimeMs });

/** The minutes after the latest request at which pings go out, in a wait that never ends. */
function pings(start, waitingFor, settings = {}, otherThreads = []) {
  const minutes = [];
  for (let state = start; ; ) {
    const at = nextPingAt(
      state,
      { now: state.cachedAt, waitingFor, otherThreads },
      { ...DEFAULT_SETTINGS, ...settings },
    );
    if (at === undefined) return minutes;
    minutes.push((at - start.cachedAt) / MINUTE);
    state = notePing(state, at);
  }
}

test('a wait for a tool is bridged until the pings have cost 2% of the session', () => {
  expect(pings(worked(10), 'tool')).toEqual([]);
  expect(pings(worked(100), 'tool')).toEqual([4.5, 9]);
  expect(pings(worked(100, HOUR), 'tool')).toEqual([55, 110]);
  expect(pings(worked(10), 'tool', {}, [worked(60)])).toEqual([4.5, 9]);
});

test('and never for longer than a rewrite would cost', () => {
  expect(pings(worked(3000), 'tool')).toHaveLength(18);
});

test('a user who is away pays for no ping unless they asked, and then for few', () => {
  expect(pings(worked(1000), 'user')).toEqual([]);
  expect(pings(worked(1000), 'user', IDLE)).toHaveLength(6);
  expect(pings(worked(1000, HOUR), 'user', IDLE)).toEqual([55]);
});

test('there is none when it is turned off, or where it would pay for the whole context', () => {
  const rich = [worked(1000)];
  expect(pings(worked(100), 'tool', { ...IDLE, 'promptCache.keepWarm': false })).toEqual([]);
  expect(pings(worked(1), 'tool', {}, rich)).toEqual([]);
  expect(pings(noteSummary(worked(100)), 'tool')).toEqual([]);
  const asleep = { now: worked(100).cachedAt + 5 * MINUTE, waitingFor: 'tool' };
  expect(nextPingAt(worked(100), asleep, DEFAULT_SETTINGS)).toBeUndefined();
});

test('no ping goes to a model whose thinking budget cannot exceed the limit of one token', () => {
  const refusing = ['claude-haiku-4-5-20251001', 'us.anthropic.claude-haiku-4-5-v1:0', 'claude-3-7-sonnet-20250219'];
  expect(refusing.filter(takesPings)).toEqual([]);
  const taking = ['claude-haiku-5-5', 'claude-sonnet-4-5', 'claude-opus-5-6[1m]', 'a-gateway-alias'];
  expect(taking.filter(takesPings)).toEqual(taking);
});
