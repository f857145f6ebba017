import { expect, test } from 'vitest';
import { handle } from '../../../src/analytics/budget/on/turn-end.ts';
import { keepUsage } from '../../../src/hosts/opencode/keep-usage.ts';
import { sandbox } from '../../support/sandbox.js';
import { HOUR, NOON, reply, writeTranscript } from '../usage/transcripts.js';

/** One session that wrote 100,000 tokens yesterday and as many today. Gives what the end of a turn says. */
function afterWork(box = sandbox()) {
  const replies = [-24, 0].map((hour) => reply(`m${hour}`, { at: NOON + hour * HOUR, input: 0, output: 100_000 }));
  writeTranscript(box, replies);
  return (settings, session = 'session-1') =>
    handle({ origin: { session } }, { ...box.runtime(settings), now: () => NOON });
}

test('a daily amount is told of once, to the user alone, whichever session passes it', () => {
  const turnEnds = afterWork();
  expect(turnEnds({})).toBeUndefined();
  expect(turnEnds({ 'budget.dailyUsd': 2 })).toEqual([]);
  expect(turnEnds({ 'budget.dailyUsd': 1 })).toEqual([
    { op: 'notice', notice: 'Spillway: Today has cost $1.50 at list prices, past the $1.00 that you set.' },
  ]);
  expect(turnEnds({ 'budget.dailyUsd': 1 }, 'another')).toEqual([]);
});

test('a session’s amount counts that session alone, over all its days', () => {
  const turnEnds = afterWork();
  const settings = { 'budget.sessionUsd': 2 };
  expect(turnEnds(settings, 'another')).toEqual([]);
  expect(turnEnds(settings)[0].notice).toContain('This session has cost $3.00');
  expect(turnEnds(settings)).toEqual([]);
});

test('the day’s amount is one for all hosts, and a fork’s copies do not count towards it', () => {
  const box = sandbox();
  const turnEnds = afterWork(box);
  const settings = { 'budget.dailyUsd': 2 };
  expect(turnEnds(settings)).toEqual([]);
  const time = { created: NOON - HOUR, completed: NOON - HOUR };
  const info = { role: 'assistant', modelID: 'claude-sonnet-4-6', time, tokens: { output: 100_000 } };
  for (const session of ['ses_1', 'ses_fork'])
    keepUsage({ session, cwd: box.project }, { ...info, id: `msg_${session}`, sessionID: session }).run(box.runtime());
  // opencode's plugin has no reader.
  const runtime = { ...box.runtime({ ...settings, 'budget.sessionUsd': 1 }), reader: undefined, now: () => NOON };
  expect(handle({ origin: { session: 'ses_1' } }, runtime).map(({ notice }) => notice)).toEqual([
    expect.stringContaining('Today has cost $3.00'),
    expect.stringContaining('This session has cost $1.50'),
  ]);
  expect(turnEnds(settings)).toEqual([]);
});
