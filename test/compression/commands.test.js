import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSession } from '../../src/compression/summaries/find-sessions.ts';
import { recordMessage } from '../../src/compression/summaries/recorded-sessions.ts';
import { listSummaries, writeSummary, writeUnaskedSummary } from '../../src/compression/summaries/summaries.ts';
import { sandbox } from '../support/sandbox.js';
import { browsing, user, workSession, writeTranscript } from './transcript.js';

const json = async (box, args) => JSON.parse((await box.cli([...args, '--json'])).stdout);

test('a summary can be made, listed, shown and deleted, and counts as no saving', async () => {
  const box = sandbox();
  writeTranscript(box, '3f2a-77', workSession());
  const summary = await json(box, ['compress', 'session', '3f', '--ratio', '0.05']);
  expect(Object.keys(summary).sort()).toEqual('at id originalTokens scope text title tokens version'.split(' '));
  expect(await json(box, ['compress', 'list'])).toEqual([summary]);
  expect((await box.cli(['compress', 'show', '3f2'])).stdout).toBe(`${summary.text}\n`);
  expect(existsSync(join(box.home, 'ledger'))).toBe(false);
  await box.cli(['compress', 'delete', '3f2a-77']);
  expect(listSummaries(box.runtime())).toEqual([]);
});

test('messages are recorded from a flag or standard input, masked, and listed per namespace', async () => {
  const box = sandbox();
  const key = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
  await box.cli(['session', 'append', '../Été', '-m', 'Move the queue']);
  await box.cli(['session', 'append', '../Été', '-r', 'assistant'], { input: `\ufeffUsing ${key}\r\nDone\r\n` });
  expect(await json(box, ['session', 'list'])).toMatchObject([{ id: '../Été', messages: 2, title: 'Move the queue' }]);
  expect(readSession(box.runtime(), '../Été').messages[1].text).toMatch(/^Using .*\nDone$/);
  expect(box.storedText()).not.toContain(key);
  expect(await json(box, ['session', 'list', '--namespace', 'other'])).toEqual([]);
});

test('a session is found by its id, a unique start of it or its path, or the cause is named', () => {
  const box = sandbox();
  const path = writeTranscript(box, 'abc', [user('one')]);
  writeTranscript(box, 'abcd', [user('two')]);
  const first = (wanted) => readSession(box.runtime(), wanted).messages[0].text;
  expect(['abc', 'abcd', path].map(first)).toEqual(['one', 'two', 'one']);
  expect(() => first('ab')).toThrow(/starts 2 ids/);
  expect(() => first('')).toThrow(/no session or file/);
  expect(() => first(box.write(join(box.project, 'notes.txt'), 'words'))).toThrow(/holds no messages/);
});

test('a project’s summary covers its recorded sessions and its subfolders, and no other project', async () => {
  const box = sandbox();
  mkdirSync(join(box.project, '.git'));
  writeTranscript(box, 'ours', workSession(), join(box.project, 'api'));
  writeTranscript(box, 'theirs', [user('Paint the shed'), browsing(5)], join(box.root, 'elsewhere'));
  recordMessage(box.runtime(), 'design', 'user', 'Move the queue to Postgres');
  const { text, scope } = await json(box, ['compress', 'project']);
  expect(scope).toBe('project');
  expect(text).toContain('Add refunds');
  expect(text).toContain('Move the queue');
  expect(text).not.toContain('shed');
});

test.each([
  [['compress', 'session', 'x', '--ratio', '20%'], '--ratio must be a number from 0.01 to 0.9, not "20%".'],
  [['compress', 'project'], 'This project has no sessions yet.'],
  [['session', 'append', 'x', '-r', 'bot', '-m', 'hi'], '--role must be one of user, assistant, system, tool'],
  [['session', 'append', 'x'], 'The message is empty.'],
])('%j is refused with its cause', async (args, cause) => {
  expect(await sandbox().cli(args)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(cause) });
});

test('unasked summaries, and those that a prompt ranks, are bounded, and push out none that is there for good', () => {
  const runtime = sandbox().runtime();
  const summary = { version: 1, scope: 'session', title: '', text: 'x', originalTokens: 9, tokens: 1 };
  writeSummary(runtime, { ...summary, id: 'saved', at: 0 });
  for (let at = 1; at < 230; at++) writeUnaskedSummary(runtime, { session: 'first' }, { ...summary, id: `s${at}`, at });
  const stored = listSummaries(runtime, Infinity);
  expect([stored.length, stored.at(-1).id]).toEqual([201, 'saved']);
  expect(listSummaries(runtime)).toHaveLength(20);
});
