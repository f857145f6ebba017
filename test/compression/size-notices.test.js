import { expect, test } from 'vitest';
import { coldCacheNotice, offerBetweenTurns, warnOfSize } from '../../src/compression/size-notices.ts';
import { call, MINUTE, NOON, reply, result, writeTranscript } from '../analytics/usage/transcripts.js';
import { sandbox } from '../support/sandbox.js';

const LARGE = reply('a', { read: 90_000 });

function noticeAfter(rows, { box = sandbox(), session = 'session-1', settings } = {}) {
  return warnOfSize(
    { origin: { session, transcript: writeTranscript(box, rows) } },
    box.runtime({ 'analytics.warningTokens': 80_000, ...settings }),
  )?.notice;
}

test('warns once for each session that passes the threshold', () => {
  const box = sandbox();
  expect(noticeAfter([reply('a', { read: 80_000 })], { box })).toBeUndefined();
  expect(noticeAfter([LARGE], { box })).toContain('90,000 tokens, past analytics.warningTokens (80,000)');
  expect(noticeAfter([LARGE], { box })).toBeUndefined();
  expect(noticeAfter([LARGE], { box, session: 'session-2' })).toContain('90,000');
});

test('says nothing by default', () => {
  const box = sandbox();
  expect(
    warnOfSize({ origin: { session: 'one', transcript: writeTranscript(box, [LARGE]) } }, box.runtime()),
  ).toBeUndefined();
});

test('finds the last reply behind a large result', () => {
  expect(noticeAfter([LARGE, result('t', 'x'.repeat(200_000))])).toContain('90,000');
});

test.each([
  ['just after a compaction', [LARGE, { type: 'system', subtype: 'compact_boundary' }]],
  ["for a subagent's context", [reply('b', { read: 10 }), { ...LARGE, isSidechain: true }]],
  ['when turned off', [LARGE], { 'analytics.warningTokens': 0 }],
  ['before the first reply', []],
])('is silent %s', (_when, rows, settings) => {
  expect(noticeAfter(rows, { settings })).toBeUndefined();
});

test('the warning goes to the user and not to the model', async () => {
  const box = sandbox({ SPILLWAY_ANALYTICS_WARNING_TOKENS: '80000' });
  const transcript_path = writeTranscript(box, [LARGE]);
  const payload = {
    hook_event_name: 'UserPromptSubmit',
    session_id: 'one',
    cwd: box.project,
    prompt: 'go on',
    transcript_path,
  };
  expect(JSON.parse((await box.hook('claude-code', payload)).stdout)).toEqual({
    systemMessage: expect.stringContaining('90,000'),
  });
});

/** A session whose context went from 20,000 tokens to 250,000, and stayed there for some requests. */
function grown(requests, settings, last = []) {
  const box = sandbox();
  const large = Array.from({ length: requests }, (_, at) =>
    reply(`r${at}`, { read: 249_000, write5m: 1000, at: NOON + at }),
  );
  const origin = {
    session: 'one',
    transcript: writeTranscript(box, [reply('a', { write5m: 20_000 }), ...large, ...last]),
  };
  const runtime = box.runtime(settings);
  return {
    offer: (canBeAuto = true) => offerBetweenTurns(runtime, origin, canBeAuto),
    cold: (minutesAway) => coldCacheNotice(runtime, origin, minutesAway && NOON + minutesAway * MINUTE),
  };
}

test('auto is offered once, when it would have paid, and /compact where auto would do nothing', () => {
  expect(grown(3).offer()).toBeUndefined();
  const { offer } = grown(40);
  expect([offer(), offer()]).toEqual([expect.stringMatching(/saved about \$1\.\d\d .*mode auto.*rewind/), undefined]);
  expect(grown(40).offer(false)).toContain('/compact');
  for (const mode of ['auto', 'off']) expect(grown(40, { 'longSessions.mode': mode }).offer()).toBeUndefined();
});

test.each([
  [{ suggestFrom: 100_000 }, 'ls', true],
  [{ suggestFrom: 100_000, suggestTo: 300_000 }, 'git commit -m x', true],
  [{ suggestFrom: 100_000, suggestTo: 300_000 }, 'git merge-base a b', false],
  [{ suggestFrom: -1, suggestTo: 100_000 }, 'git push', false],
  [{}, 'git push', false],
])('with %j, a save is offered after %s: %s', (settings, command, isOffered) => {
  const last = [reply('z', { read: 250_000, content: [call('t', 'Bash', { command })] }), result('t', '')];
  expect(grown(1, settings, last).offer()?.includes('/spillway:save') ?? false).toBe(isOffered);
});

test('a cold cache is priced once in a context, and at a resume only once it has expired', () => {
  const { cold } = grown(2);
  expect([cold(), cold()]).toEqual([expect.stringMatching(/250k tokens.*\$0\.94.*spillway:fresh/), undefined]);
  expect([cold(4), cold(6)]).toEqual([undefined, expect.stringContaining('$0.94')]);
  expect([grown(0).cold(), grown(2, { 'longSessions.mode': 'off' }).cold()]).toEqual([undefined, undefined]);
});
