import { expect, test } from 'vitest';
import { handle } from '../../../src/analytics/budget/on/prompt.ts';
import { sandbox } from '../../support/sandbox.js';
import { reply, result, writeTranscript } from '../usage/transcripts.js';

const LARGE = reply('a', { read: 90_000 });

function noticeAfter(rows, { box = sandbox(), session = 'session-1', settings } = {}) {
  return handle({ origin: { session, transcript: writeTranscript(box, rows) } }, box.runtime(settings))?.notice;
}

test('warns once for each session that passes the threshold', () => {
  const box = sandbox();
  expect(noticeAfter([reply('a', { read: 80_000 })], { box })).toBeUndefined();
  expect(noticeAfter([LARGE], { box })).toContain('90,000 tokens, past analytics.warningTokens (80,000)');
  expect(noticeAfter([LARGE], { box })).toBeUndefined();
  expect(noticeAfter([LARGE], { box, session: 'session-2' })).toContain('90,000');
});

test('gives advice of its own only where no other will come', () => {
  expect(noticeAfter([LARGE])).not.toMatch(/\/\w/);
  expect(noticeAfter([LARGE], { settings: { 'longSessions.mode': 'off' } })).toContain('/compact');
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
  const box = sandbox();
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
