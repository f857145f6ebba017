import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { usageHistory } from '../../../src/analytics/usage/history.ts';
import { sandbox } from '../../support/sandbox.js';
import { jsonLines, reply, result, transcriptPath, writeTranscript } from './transcripts.js';

function outputsOf(files) {
  const box = sandbox();
  for (const [name, rows] of Object.entries(files)) writeTranscript(box, rows, `shop/${name}`);
  const [first, again] = [1, 2].map(() => usageHistory(box.runtime()).requests.map(({ output }) => output));
  expect(again).toEqual(first);
  return first.sort((a, b) => a - b);
}

test('a streamed reply counts once, at its final size', () => {
  expect(outputsOf({ one: [4, 4, 220].map((output) => reply('a', { output })) })).toEqual([220]);
});

test('lines in the client’s own order count once for each request id, whatever their usage', () => {
  const line = (id, output) => {
    const { message, requestId, ...rest } = reply(id, { output });
    return { message, requestId, uuid: 'row', ...rest };
  };
  const unnamed = (id) => ({ ...line(id, 5), requestId: undefined });
  const rows = [line('a', 4), line('a', 4), line('a', 9), line('b', 9), unnamed('c'), unnamed('d')];
  expect(outputsOf({ one: rows })).toEqual([5, 5, 9, 9]);
});

test('a reply with no request id counts once, also when a subagent file repeats it', () => {
  const row = reply('a', { output: 9, row: { requestId: undefined } });
  expect(outputsOf({ one: [row, row], 'one/subagents/agent-1': [{ ...row, isSidechain: true }] })).toEqual([9]);
});

test("a resumed session's copy of its history is not counted again", () => {
  const old = reply('a', { output: 5 });
  expect(outputsOf({ one: [old], two: [old, reply('b', { output: 7 })] })).toEqual([5, 7]);
});

test("a side question's replay under a new request id gives way to its parent", () => {
  const replay = reply('a', { output: 50, row: { requestId: 'other', isSidechain: true } });
  expect(outputsOf({ 'agent-1': [replay], one: [reply('a', { output: 5 })] })).toEqual([5]);
});

test('separate requests that a gateway gave one message id both count', () => {
  expect(outputsOf({ one: [1, 2].map((n) => reply('a', { output: n, row: { requestId: `r${n}` } })) })).toEqual([1, 2]);
});

test("a subagent's reply inside a progress row counts, once", () => {
  const nested = (id, output) => ({ type: 'progress', data: { message: reply(id, { output }) } });
  const own = reply('a', { output: 30, row: { isSidechain: true } });
  expect(outputsOf({ one: [nested('a', 3), nested('b', 4)], 'agent-1': [own] })).toEqual([4, 30]);
});

test('rows with no message id each count', () => {
  expect(outputsOf({ one: [reply(undefined, { output: 3 }), reply(undefined, { output: 3 })] })).toEqual([3, 3]);
});

test('a reply that straddles midnight counts once', () => {
  const midnight = Date.parse('2026-03-11T00:00:00Z');
  const rows = (at, output) => [reply('a', { at, output })];
  expect(outputsOf({ one: rows(midnight - 5, 4), two: rows(midnight + 5, 90) })).toEqual([90]);
});

test('made-up replies, rows with no valid time, and usage quoted in tool output do not count', () => {
  const quoted = result('t', JSON.stringify(reply('c', { output: 1 })));
  const rows = [reply('a', { model: '<synthetic>' }), reply('b', { output: 1, row: { timestamp: 'soon' } }), quoted];
  expect(outputsOf({ one: rows })).toEqual([]);
});

test('torn lines, unknown rows and unreadable files are skipped and counted, on every run', () => {
  const box = sandbox();
  const torn = JSON.stringify(reply('torn', { output: 1 })).slice(0, -9);
  const rest = jsonLines([{ type: 'from-the-future' }, reply('a', { output: 2 })]);
  box.write(transcriptPath(box), `${torn}\n\0\0\n\n${rest}{"type":"us`);
  symlinkSync(join(box.root, 'gone'), transcriptPath(box, 'shop/dangling'));
  const expected = {
    requests: [{ output: 2 }],
    damagedLines: 3,
    rowsWithoutUsage: 1,
    unreadable: [{ path: expect.stringContaining('.jsonl') }],
  };
  expect(usageHistory(box.runtime())).toMatchObject(expected);
  expect(usageHistory(box.runtime())).toMatchObject(expected);
});

test('a byte-order mark, CRLF, accents, a very long row and no final newline change nothing', () => {
  const box = sandbox();
  const content = [{ type: 'text', text: 'é😀'.repeat(100_000) }];
  const rows = [reply('a', { output: 1, model: 'modèle' }), reply('b', { output: 2, content })];
  box.write(transcriptPath(box, 'my café/one'), `\ufeff${rows.map((row) => JSON.stringify(row)).join('\r\n')}`);
  const requests = [{ model: 'modèle', project: 'my café', session: 'one' }, { output: 2 }];
  expect(usageHistory(box.runtime())).toMatchObject({ requests, damagedLines: 0 });
});

test('reads the usual folders by default, and only those of CLAUDE_CONFIG_DIR when it is set', () => {
  const box = sandbox();
  for (const [folder, output] of [
    ['.claude', 1],
    ['.config/claude', 2],
    ['work', 4],
  ]) {
    box.write(join(box.env.HOME, folder, 'projects/p/s.jsonl'), jsonLines([reply(folder, { output })]));
  }
  const sumWith = (CLAUDE_CONFIG_DIR) =>
    usageHistory({ ...box.runtime(), env: { ...box.env, CLAUDE_CONFIG_DIR } }).requests.reduce(
      (sum, r) => sum + r.output,
      0,
    );
  expect([undefined, '~/work', '~/work/projects, ~/.claude,~/work'].map(sumWith)).toEqual([3, 4, 5]);
});
