import { expect, test } from 'vitest';
import { warnOfSize } from '../../src/compression/size-notices.ts';
import { reply, result, writeTranscript } from '../analytics/usage/transcripts.js';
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
