import { expect, test } from 'vitest';
import { sentencesOf } from '../../src/compression/notes/prose.ts';
import { plainMessage } from '../../src/compression/summaries/recorded-sessions.ts';
import { draftSession, finishSummary } from '../../src/compression/summaries/summarise.ts';
import { reader } from '../../src/hosts/claude-code/transcript.ts';
import { liveConversation } from '../../src/sessions/thread.ts';
import { sandbox } from '../support/sandbox.js';
import { browsing, reply, tool, user, workSession, writeTranscript } from './transcript.js';

function summaryOf(messages, options) {
  const runtime = sandbox().runtime();
  return finishSummary(runtime, draftSession(runtime, { id: 'one', messages }, options));
}

const fromRows = (rows, options) =>
  summaryOf(liveConversation(reader.read(writeTranscript(sandbox(), 'one', rows))), options);
const after = (...rows) => fromRows([user('Mend the build'), browsing(20), ...rows], { keep: 0 }).text;

/** Talk with no tools and no two sentences alike. */
function chat(turns) {
  const words = 'parser cache router logger schema worker socket buffer loader mapper bundle client server'.split(' ');
  const sentence = (n) =>
    `The ${words[n % 13]}${n} code passes ${words[(n * 5) % 11]} values through ${words[(n * 3) % 7]} number ${n * 31}.`;
  return Array.from({ length: turns }, (_, at) => ({
    role: at % 2 ? 'assistant' : 'user',
    text: Array.from({ length: 8 }, (_, n) => sentence(at * 8 + n)).join(' '),
  }));
}

test('keeps requests, decisions, errors with their fixes, files, commits and open work', () => {
  expect(fromRows(workSession(), { ratio: 0.05, keep: 1 }).text).toBe(
    `[COMPRESSED SUMMARY: a lossy extract of an earlier conversation. Verify before acting.]
Requests and decisions:
- User: Add refunds to the checkout API. Never change the public Order type.
- Agent: I decided to store refunds in their own table, as one order can have several.
- Agent: Refunds work for whole orders. Shall I add partial refunds too?
- User: yes (asked: Shall I add partial refunds too?)

Errors and fixes:
- \`npm test\` failed: AssertionError: expected 10799 to be 10800 → later passed

Files:
- Changed in /shop/src: money.ts, refund.ts

Commits:
- [refunds 1a2b3c4] Round half cents up

Open work:
- Document the refund webhook

Latest messages:
Agent: Partial refunds are in place.`,
  );
});

test('15,000 tokens of talk come to a twentieth, with the facts that were buried in them', () => {
  const facts = [
    'We decided to use Postgres for the queue.',
    'The import failed with ECONNRESET on large files.',
    'Fixed by raising the pool timeout in src/db/pool.ts to 30 seconds.',
    'TODO: backfill the invoices from March.',
    'Never log card numbers.',
  ];
  const messages = chat(132);
  [11, 31, 33, 61, 70].forEach((at, n) => {
    messages[at].text += ` ${facts[n]} ${messages[at + 1].text.slice(0, 40)}`;
  });
  const summary = summaryOf(messages.map(plainMessage), { ratio: 0.05 });
  expect(summary.originalTokens).toBeGreaterThan(14_000);
  expect(summary.tokens / summary.originalTokens).toBeGreaterThan(0.04);
  expect(summary.tokens / summary.originalTokens).toBeLessThanOrEqual(0.05);
  for (const fact of facts) expect(summary.text).toContain(fact);
  expect(summaryOf(messages.map(plainMessage), { ratio: 0.05 }).text).toBe(summary.text);
});

test('keeps as many of the latest messages whole as were asked for', () => {
  const messages = chat(100);
  const { text } = summaryOf(messages.map(plainMessage), { keep: 6 });
  const latest = text.split('Latest messages:\n')[1].split('\n');
  expect(latest.map((line) => line.replace(/^\w+: /, ''))).toEqual(messages.slice(-6).map((message) => message.text));
});

test('a check that still fails is not called fixed, even where a pipe hid its status', () => {
  const text = after(
    tool('Bash', { command: 'go test ./... | tail' }, '--- FAIL: TestPush\nFAIL'),
    tool('Bash', { command: 'go build ./...' }),
  );
  expect(text).toContain('`go test ./...` failed: --- FAIL: TestPush → no later pass seen');
});

test('a search with no match, a refused call and a failed edit are neither errors nor changes', () => {
  const text = after(
    tool('Bash', { command: 'grep -r x .' }, 'Error: Exit code 1', true),
    tool('Bash', { command: 'npm test' }, "The user doesn't want to proceed. It was rejected", true),
    tool('Edit', { file_path: '/shop/a.ts' }, 'not found', true),
  );
  expect(text).not.toMatch(/Errors|Changed/);
});

test('keeps what the user said through tools, and the tasks left open', () => {
  const text = after(
    tool('AskUserQuestion', {}, 'User has answered your questions: "Which queue?"="Redis". You can now continue.'),
    tool('Bash', { command: 'git push' }, "The user doesn't want to proceed, the user said:\nopen a draft first", true),
    tool('TaskCreate', { subject: 'Write the migration' }, 'Task #1 created'),
    tool('TaskCreate', { subject: 'Load test' }, 'Task #2 created'),
    tool('TaskUpdate', { taskId: '1', status: 'completed' }),
  );
  expect(text).toContain('- User: Redis (asked: Which queue?)\n- User: open a draft first');
  expect(text).toMatch(/Open work:\n- Load test$/);
});

test('needs no English to keep requests and outcomes', () => {
  const text = after(
    user('請求書の合計が一円ずれています。丸め処理を直してください。'),
    reply('Исправил округление в модуле счетов, тесты проходят.'),
  );
  expect(text).toContain('請求書の合計が一円ずれています。');
  expect(text).toContain('Исправил округление');
});

test('masks a secret before any cut could leave part of it', () => {
  const key = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
  const summary = fromRows([
    user(`${'x '.repeat(32)}${key} is my token`),
    browsing(20),
    tool('Bash', { command: `deploy ${'y '.repeat(24)}${key}` }, `error: ${'z '.repeat(68)}${key}`, true),
  ]);
  expect(summary.text).toContain('is my token');
  expect(JSON.stringify(summary)).not.toContain('a1B2');
});

test('refuses a summary that is not smaller', () => {
  expect(() => fromRows([user('Hello'), reply('Hello to you')])).toThrow(/is not smaller, so none was stored/);
});

test('splits prose into sentences, and passes over code and tables', () => {
  const message = 'Use v1.2, e.g. for a.ts. It works well!\n```\nnot. This\n```\n| a | b |';
  expect(sentencesOf(message)).toEqual(['Use v1.2, e.g. for a.ts.', 'It works well!']);
});
