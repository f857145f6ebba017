import { expect, test } from 'vitest';
import { calendarIn } from '../../../src/analytics/usage/periods.ts';
import { sandbox } from '../../support/sandbox.js';
import { HOUR, jsonOf, MINUTE, NOON, reply, writeTranscript } from './transcripts.js';

function boxWith(rows) {
  const box = sandbox({ TZ: 'UTC' });
  writeTranscript(box, rows);
  return box;
}

test("daily figures have ccusage's field names", async () => {
  const box = boxWith([reply('a', { input: 1e6, output: 2e6, write5m: 4e6, read: 10e6 })]);
  const tokens = { inputTokens: 1e6, outputTokens: 2e6, cacheCreationTokens: 4e6, cacheReadTokens: 10e6 };
  const totals = { ...tokens, totalTokens: 17e6, totalCost: 51 };
  const modelBreakdowns = [{ modelName: 'claude-sonnet-4-6', ...tokens, cost: 51 }];
  const report = await jsonOf(box, ['usage', 'daily']);
  expect(report.daily).toEqual([{ date: '2026-03-10', ...totals, modelsUsed: ['claude-sonnet-4-6'], modelBreakdowns }]);
  expect(report.totals).toEqual(totals);
  expect((await box.cli(['usage', 'daily'])).stdout).toMatch(/^total +1,000,000 +2,000,000 .* \$51\.00$/m);
});

test.each([
  ['Asia/Kathmandu', '2026-03-10T18:14:59Z', '2026-03-10'],
  ['Asia/Kathmandu', '2026-03-10T18:15:00Z', '2026-03-11'],
  ['America/New_York', '2026-03-08T04:30:00Z', '2026-03-07'],
  ['America/New_York', '2026-03-09T04:30:00Z', '2026-03-09'],
])('in %s, %s is on %s', (zone, time, date) => {
  expect(calendarIn(zone)(Date.parse(time))).toBe(date);
});

test('--since and --until take whole days in the time zone', async () => {
  const box = boxWith([0, 4, 26, 28].map((hours) => reply(`m${hours}`, { at: NOON + hours * HOUR, output: hours })));
  const period = ['--since', '20260311', '--until', '2026-03-11', '--timezone', 'Asia/Tokyo'];
  expect((await jsonOf(box, ['usage', 'daily', ...period])).daily).toMatchObject([
    { date: '2026-03-11', outputTokens: 30 },
  ]);
});

test('a session includes its subagents', async () => {
  const box = boxWith([reply('a', { output: 1 })]);
  writeTranscript(box, [reply('b', { output: 10 })], 'shop/session-1/subagents/agent-1');
  writeTranscript(box, [reply('c', { output: 100, row: { sessionId: 'session-1' } })], 'shop/agent-2');
  const { sessions } = await jsonOf(box, ['usage', 'session']);
  expect(sessions).toMatchObject([{ sessionId: 'session-1', projectPath: 'shop', outputTokens: 111 }]);
});

test('blocks roll over during continuous work, and --since does not move them', async () => {
  const box = boxWith(
    Array.from({ length: 12 }, (_, n) => reply(`m${n}`, { at: NOON + 20 * MINUTE + n * HOUR, output: 1 })),
  );
  const starts = async (...flags) =>
    (await jsonOf(box, ['usage', 'blocks', ...flags])).blocks.map((block) => [
      block.startTime.slice(11, 16),
      block.entries,
    ]);
  expect(await starts()).toEqual([
    ['12:00', 5],
    ['17:00', 5],
    ['22:00', 2],
  ]);
  expect(await starts('--since', '2026-03-10T19:00')).toEqual([
    ['17:00', 5],
    ['22:00', 2],
  ]);
});

test('the open block has a pace', async () => {
  const now = Date.now();
  const box = boxWith([20, 10].map((ago) => reply(`m${ago}`, { at: now - ago * MINUTE, output: 500 })));
  expect((await jsonOf(box, ['usage', 'blocks'])).blocks).toMatchObject([
    { isActive: true, burnRate: { tokensPerMinute: 100 } },
  ]);
});

test('a model with no price is counted and flagged', async () => {
  const box = boxWith([reply('a', { model: 'new\u001b[2Jmodel', output: 5 })]);
  expect((await jsonOf(box, ['usage', 'daily'])).totals).toMatchObject({
    outputTokens: 5,
    unpricedModels: ['new\u001b[2Jmodel'],
  });
  expect((await box.cli(['usage', 'daily'])).stdout).toContain('no known price: newmodel. Add prices to');
});

test('with no transcripts it says where it looked', async () => {
  const box = sandbox();
  expect((await box.cli(['usage', 'daily'])).stdout).toContain(`found under ${box.env.CLAUDE_CONFIG_DIR}`);
  expect(await jsonOf(box, ['usage', 'session'])).toMatchObject({ sessions: [], totals: { totalCost: 0 } });
});

test.each([
  [['--timezone', 'Mars/Base'], 'not "Mars/Base"'],
  [['--since', '01/02/2026'], 'not "01/02/2026"'],
  [['--since', '2026-03-02', '--until', '2026-03-01'], 'is before --since'],
])('refuses %j', async (flags, message) => {
  expect(await sandbox().cli(['usage', 'daily', ...flags])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(message),
  });
});

test('scan imports a period, or everything', async () => {
  const box = boxWith([reply('old', { output: 1 }), reply('new', { at: Date.now() - HOUR, output: 10 })]);
  expect(await jsonOf(box, ['scan', '--hours', '2'])).toMatchObject({ files: 1, requests: 1, billable: 10 });
  expect(await jsonOf(box, ['scan', '--all'])).toMatchObject({ requests: 2, new_requests: 0, billable: 11 });
});
