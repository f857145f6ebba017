import { expect, test } from 'vitest';
import { removeKeptFiles } from '../../src/artifacts/session-life.ts';
import { handle } from '../../src/compression/summaries/session-end.ts';
import { listSummaries, writeSummary } from '../../src/compression/summaries/summaries.ts';
import { sessionFolder } from '../../src/store/layout.ts';
import { sandbox } from '../support/sandbox.js';
import { user, workSession, writeTranscript } from './transcript.js';

function summariesAfter(rows, settings, times = 1) {
  const box = sandbox();
  const transcript = rows ? writeTranscript(box, 'one', rows) : `${box.root}/gone.jsonl`;
  const event = { kind: 'session-end', origin: { host: 'claude-code', session: 'one', cwd: box.project, transcript } };
  for (let run = 0; run < times; run++) expect(handle(event, box.runtime(settings), 10_000)).toBeUndefined();
  return listSummaries(box.runtime());
}

test('a long session has one summary, however often it is resumed and ended', () => {
  expect(summariesAfter(workSession(), {}, 2)).toMatchObject([
    { id: 'one', text: expect.stringContaining('Add refunds') },
  ]);
});

test('a short session, a missing transcript and the off switch leave none', () => {
  expect(summariesAfter(workSession(), { 'compression.threshold': 20_000 })).toEqual([]);
  expect(summariesAfter(undefined)).toEqual([]);
  expect(summariesAfter(workSession(), { 'compression.auto': false })).toEqual([]);
});

test('only the end of a huge transcript is read, and its summary says so', () => {
  const padding = JSON.stringify({ type: 'progress', data: 'x'.repeat(17_000_000) });
  const [{ text }] = summariesAfter([user('Paint the shed'), padding, ...workSession()]);
  expect(text).toContain('Add refunds');
  expect(text).toContain('only the last part');
  expect(text).not.toContain('shed');
});

test('a summary that would not be smaller is passed over, and is no fault', () => {
  const rows = [user(Array.from({ length: 11 }, (_, at) => `Never touch port ${at}${at}.`).join(' '))];
  expect(summariesAfter(rows, { 'compression.threshold': 10 })).toEqual([]);
});

test.each([
  ['made unasked goes with its session', () => {}, []],
  [
    'that the user asked for stays',
    (runtime, { isUnasked, ...one }) => writeSummary(runtime, { ...one, text: 'Mine' }),
    ['Mine'],
  ],
])('a summary %s', (_name, meanwhile, left) => {
  const box = sandbox();
  const runtime = box.runtime();
  const origin = { host: 'claude-code', session: 'one', transcript: writeTranscript(box, 'one', workSession()) };
  handle({ origin }, runtime);
  meanwhile(runtime, listSummaries(runtime)[0]);
  handle({ origin }, runtime);
  removeKeptFiles(box.home, sessionFolder(box.home, 'one'));
  expect(listSummaries(runtime).map(({ text }) => text)).toEqual(left);
});
