import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { adviseBetweenTurns } from '../../../src/compression/sweep/advise.ts';
import { session } from '../../../src/hosts/claude-code/mod/bridge.ts';
import { onActivity } from '../../../src/hosts/claude-code/mod/long-sessions/bridge.ts';
import { onCompact } from '../../../src/hosts/claude-code/mod/long-sessions/compaction.ts';
import { onTurnEnd } from '../../../src/hosts/claude-code/mod/long-sessions/turns.ts';
import { sandbox } from '../../support/sandbox.js';
import { reply, user, writeTranscript } from '../transcript.js';

const CACHE_MS = 300_000;

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** A client whose bundle gives each of `advice` in turn, and nothing else. */
function client(...advice) {
  session.config = { active: true, settings: { 'longSessions.mode': 'auto' } };
  const commands = [];
  const answerTo = ({ kind }) => (kind === 'advise' ? advice.shift() : undefined);
  const $ = {
    plugin: { root: '' },
    session: { id() {}, cwd() {}, model() {}, usage: async () => ({ context: { tokens: 200_000 } }) },
    process: { run: async (_argv, { stdin }) => ({ stdout: JSON.stringify(answerTo(JSON.parse(stdin))) }) },
    command: { run: async (command) => commands.push(command) },
    clock: {
      after(ms, then) {
        const timer = setTimeout(then, ms);
        return { cancel: () => clearTimeout(timer) };
      },
    },
  };
  const pass = async (input) => input;
  return {
    commands,
    endTurn: () => onTurnEnd($, { reason: 'answer' }, pass),
    prompt: () => onActivity($, {}, pass),
    compact: (trigger, instructions) => onCompact($, { trigger, instructions, messages: [] }, pass),
  };
}

test('advice to carry on says when the cache will go cold, unless it has', () => {
  const box = sandbox();
  const { message, ...row } = reply('Done');
  const usage = { cache_creation_input_tokens: 60_000 };
  const rows = [user('Go'), { ...row, timestamp: new Date().toISOString(), message: { ...message, usage } }];
  const origin = { host: 'claude-code', session: 'one', transcript: writeTranscript(box, 'one', rows) };
  const after = (ms) =>
    adviseBetweenTurns({ ...box.runtime(), now: () => Date.now() + ms }, origin, { canAct: true, window: 1_000_000 });
  expect([after(1000), after(CACHE_MS)]).toEqual([{ coldInMs: CACHE_MS - 1000 }, {}]);
});

test('an idle session is weighed once more, just after its cache has gone cold', async () => {
  const { commands, endTurn } = client({ coldInMs: CACHE_MS }, { action: 'sweep', coldInMs: 1 }, { action: 'sweep' });
  await endTurn();
  await vi.advanceTimersByTimeAsync(CACHE_MS);
  expect(commands).toEqual([]);
  await vi.runAllTimersAsync();
  expect(commands).toEqual([{ command: 'compact', args: 'spillway:sweep' }]);
});

test('a prompt ends the wait for a cold cache', async () => {
  const { commands, endTurn, prompt } = client({ coldInMs: CACHE_MS }, { action: 'sweep' });
  await endTurn();
  await prompt();
  await vi.runAllTimersAsync();
  expect(commands).toEqual([]);
});

test.each([
  ['nothing', undefined, false],
  ['a precomputed summary', 'precompute', false],
  ['the host’s own', 'auto', true],
  ['the user’s', 'manual', true],
])('our queued compaction gives way only to one that came first: %s', async (_name, trigger, isVetoed) => {
  const { commands, endTurn, compact } = client({ action: 'compact' });
  await endTurn();
  await vi.runAllTimersAsync();
  if (trigger) expect(await compact(trigger)).toMatchObject({ trigger });
  expect(await compact('manual', commands[0].args)).toMatchObject(
    isVetoed ? { skip: 'The conversation has just been compacted.' } : { instructions: '' },
  );
  expect(await compact('manual', 'keep the prices')).toMatchObject({ instructions: 'keep the prices' });
});
