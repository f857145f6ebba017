import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { usageHistory } from '../../../src/analytics/usage/history.ts';
import { handle } from '../../../src/analytics/usage/on/session-end.ts';
import { sandbox } from '../../support/sandbox.js';
import { HOUR, jsonLines, jsonOf, NOON, reply, result, transcriptPath, writeTranscript } from './transcripts.js';

const outputOf = (box, options) =>
  usageHistory(box.runtime(), options).requests.reduce((sum, { output }) => sum + output, 0);
const ROWS = [reply('a', { output: 1 }), reply('b', { output: 10 })];

function dayLog(box) {
  const name = readdirSync(box.home, { recursive: true }).find((path) => path.endsWith('2026-03-10.jsonl'));
  return join(box.home, name);
}

test('the total is the same after the host deletes a transcript, and after it comes back', () => {
  const box = sandbox();
  const path = writeTranscript(box, ROWS);
  expect(outputOf(box)).toBe(11);
  rmSync(path);
  rmSync(join(box.home, 'cache'), { recursive: true });
  expect(outputOf(box)).toBe(11);
  writeTranscript(box, ROWS);
  expect(outputOf(box)).toBe(11);
});

test('reading again adds nothing to the history', () => {
  const box = sandbox();
  writeTranscript(box, ROWS);
  outputOf(box);
  const before = readFileSync(dayLog(box), 'utf8');
  expect(usageHistory(box.runtime(), { reread: true }).newRequests).toBe(0);
  expect(readFileSync(dayLog(box), 'utf8')).toBe(before);
});

test('a transcript that grows by any steps gives what one reading gives', () => {
  const rows = [
    reply('a', { output: 4 }),
    reply('a', { output: 200 }),
    result('t', 'é'),
    reply(undefined, { output: 30 }),
  ];
  const bytes = Buffer.from(jsonLines([...rows, reply('b', { output: 1 })]));
  const grow = (cuts) => {
    const box = sandbox();
    for (const cut of [...cuts.sort((a, b) => a - b), bytes.length]) {
      box.write(transcriptPath(box), bytes.subarray(0, cut));
      usageHistory(box.runtime());
    }
    expect(outputOf(box)).toBe(231);
    expect(usageHistory(box.runtime())).toMatchObject({ damagedLines: 0, rowsWithoutUsage: 1 });
  };
  const cuts = fc.uniqueArray(fc.nat(bytes.length - 1), { maxLength: 5 });
  fc.assert(fc.property(cuts, grow), { seed: 4, numRuns: 25, examples: [[[bytes.indexOf('\n')]]] });
});

test('a transcript that has not changed is not read again, unless that is asked for', () => {
  const box = sandbox();
  const write = (rows) => utimesSync(writeTranscript(box, rows), NOON / 1000, NOON / 1000);
  write(ROWS);
  outputOf(box);
  write([reply('x', { output: 5 }), ROWS[1]]);
  expect([outputOf(box), outputOf(box, { reread: true })]).toEqual([11, 16]);
});

test('a transcript that was rewritten is read from its start', () => {
  const box = sandbox();
  writeTranscript(box, ROWS);
  outputOf(box);
  writeTranscript(
    box,
    ['c', 'd', 'e'].map((id) => reply(id, { output: 100 })),
  );
  expect(outputOf(box)).toBe(311);
});

test.each([
  ['deleted', (path) => rmSync(path)],
  ['cut short', (path) => truncateSync(path, 40)],
])('a history that was %s is rebuilt from the transcripts', (_how, damage) => {
  const box = sandbox();
  writeTranscript(box, ROWS);
  outputOf(box);
  damage(dayLog(box));
  expect(outputOf(box)).toBe(11);
});

test('a line torn by a kill costs no later record', () => {
  const box = sandbox();
  const path = writeTranscript(box, ROWS);
  outputOf(box);
  appendFileSync(dayLog(box), '\n{"version":1,"sess');
  appendFileSync(path, jsonLines([reply('c', { output: 100 })]));
  outputOf(box);
  rmSync(path);
  expect(outputOf(box)).toBe(111);
});

test('scans that run at once, some of them killed, leave a complete history', async () => {
  const box = sandbox();
  for (let file = 0; file < 60; file++) {
    const rows = Array.from({ length: 100 }, (_, n) => reply(`${file}-${n}`, { output: 1, at: NOON + n * HOUR }));
    writeTranscript(box, rows, `shop/session-${file}`);
  }
  const doomed = [1, 2, 3].map(() => box.spawnCli(['usage', 'daily']));
  while (!existsSync(join(box.home, 'usage'))) await setTimeout(2);
  for (const scan of doomed) scan.kill('SIGKILL');
  await Promise.all(doomed);
  const reports = await Promise.all([1, 2, 3].map(() => jsonOf({ cli: box.spawnCli }, ['usage', 'daily'])));
  expect(reports.map(({ totals }) => totals.outputTokens)).toEqual([6000, 6000, 6000]);
  rmSync(box.env.CLAUDE_CONFIG_DIR, { recursive: true });
  expect(outputOf(box)).toBe(6000);
});

test('a home that cannot be written still gives the figures, and says why it kept none', () => {
  const box = sandbox();
  writeTranscript(box, ROWS);
  const home = box.write(join(box.root, 'a-file'), '');
  expect(usageHistory({ ...box.runtime(), home })).toMatchObject({
    requests: { length: 2 },
    fault: expect.stringContaining('ENOTDIR'),
  });
});

test('the history is private and holds no text of the conversation', () => {
  const box = sandbox();
  writeTranscript(box, [reply('a', { content: [{ type: 'text', text: 'the launch date' }] }), result('t', 'hunter2')]);
  outputOf(box);
  expect(box.storedText()).not.toMatch(/launch|hunter2/);
  expect(statSync(dayLog(box)).mode & 0o777).toBe(0o600);
});

test.each([
  [true, 111],
  [false, 0],
])("with trackSavings %s, a session's end keeps %i output tokens of it and its subagents", (trackSavings, kept) => {
  const box = sandbox();
  const transcript = writeTranscript(box, ROWS);
  writeTranscript(box, [reply('c', { output: 100 })], 'shop/session-1/subagents/agent-1');
  handle({ origin: { transcript } }, box.runtime({ trackSavings }));
  rmSync(box.env.CLAUDE_CONFIG_DIR, { recursive: true });
  expect(outputOf(box)).toBe(kept);
});
