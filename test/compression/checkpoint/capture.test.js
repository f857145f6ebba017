import { describe, expect, test } from 'vitest';
import { answerIndex } from '../../../src/compression/checkpoint/answers.ts';
import { askingListIn } from '../../../src/compression/checkpoint/asking-list.ts';
import { pendingListOf, quotePending } from '../../../src/compression/checkpoint/pending-list.ts';
import { rulesIn } from '../../../src/compression/checkpoint/standing-rules.ts';

const QUESTIONS = '1. Refund to the card?\n2. Keep the old endpoint?\n3. SQS or Redis?';
const OPTIONS = '1. Postgres (recommended)\n2. SQLite\n3. Files';
const listIn = (text) => askingListIn({ text, calls: [] })?.text;

describe('standing rules', () => {
  test.each([
    'Never push to main.',
    'Always run `npm test` before you commit',
    'Leave db/schema.sql alone.',
    'Add refunds, but don’t change the Order type.',
    'From now on, write the changelog too.',
    'Use pnpm, not npm.',
    'No new dependencies.',
    'The public API must not change.',
    'Could you please never force-push?',
    '**Do not** say "done" before the tests pass.',
    'You can edit db/schema.sql now.',
    'Never embed credentials in the image.',
    'I want you to always run lint first.',
    'For this repo never use yarn.',
    'Note: never run the seed script.',
    'Never delete anything without asking, ok?',
    'Never use `any`;',
    '⚠️ *Never* rebase.',
    "Don't work on main.",
    'All commits must be signed.',
    'Never push. Unless I say so.',
  ])('%s is kept as typed', (rule) => {
    expect(rulesIn(`Thanks for that. ${rule}\r\n\r\nOn to the cart.`)).toEqual([rule]);
  });

  test.each([
    "I don't know why it fails.",
    'Never mind.',
    'It always fails on CI, and never returns.',
    'Why do we never cache this?',
    '```\n// never call this twice\nNever do it.\n```',
    '> Always reply within a day.',
    'warning: do not use this flag',
    'When I click it I always get a blank page.',
    '# do not edit this block',
    'On Safari the spinner never stops.',
    'if (never) run(always, never);',
  ])('%j holds none', (text) => expect(rulesIn(text)).toEqual([]));

  test('a rule that leads into a list keeps the list', () => {
    expect(rulesIn('Hi. Never touch these:\n- db/schema.sql\n- vendor/\n\nTasks:\n- refunds')).toEqual([
      'Never touch these: - db/schema.sql - vendor/',
    ]);
    expect(rulesIn('Never do this:\n1. use npm instead of pnpm')).toEqual(['Never do this: - use npm instead of pnpm']);
  });

  test('every item under a heading of rules counts, and a wrapped sentence stays whole', () => {
    const wrapped = 'Never run the migration against the production database until the backup';
    expect(rulesIn(`Ground rules:\n- tabs\n- British spelling\n\n${wrapped}\nhas finished.\n- a task`)).toEqual([
      'tabs',
      'British spelling',
      `${wrapped} has finished.`,
    ]);
  });
});

describe('a list that asks', () => {
  test('is the last such list, with its spacing and the lines that continue its items', () => {
    const list = '**1.** Which store?\n   1. Redis\n   2. SQS\n\n**2.** Rename it?\nI would.';
    expect(listIn(`${QUESTIONS}\n\nAnd then:\n\n${list}\n## Done\n1. Built\n2. Tested`)).toBe(list);
  });

  test('holds the options that are set under each question', () => {
    const list = '1. **Which store?**\n\n- Redis\n- SQS\n\n2. **Rename it?**\n\n- Yes\n- No';
    expect(listIn(`${list}\n\nThat is all.`)).toBe(list);
  });

  test('takes the line that asks for a pick among plain options', () => {
    const text = '1. Postgres\n2. SQLite\n\nWhich do you prefer?';
    expect(listIn(`Two ways:\n${text}`)).toBe(text);
  });

  test.each([
    '1. Built\n2. Tested\n\nShall I commit?',
    '1. Is it ready?',
    `\`\`\`\n${QUESTIONS}\n\`\`\``,
    '1. GET /a?b=1\n2. x?.y',
  ])('is not %j', (text) => expect(listIn(text)).toBeUndefined());
});

describe('an answer', () => {
  const answers = (text, ...replies) => answerIndex({ text, labels: ['Rebase (Recommended)'] }, replies);

  test.each([
    'go with recs',
    'Yes',
    'ok',
    'both',
    '2',
    '#2',
    'option 3 please',
    "let's go with 2",
    '1 and 3',
    'rebase, then push',
    'not option 1, go with 2',
    'option 2. What does it cost?',
  ])('is %j', (reply) => expect(answers(OPTIONS, reply)).toBe(0));

  test.each([
    'ok, first fix the build',
    'no idea, look at the logs',
    '3 tests fail',
    'see issue #2',
    'all tests fail',
    'do 2 things first',
    '7',
    'what does option 2 cost?',
    'explain #3',
    'not option 1',
    'do not use the defaults',
  ])('is not %j', (reply) => expect(answers(OPTIONS, reply)).toBe(-1));

  test('to separate questions is complete only when each has had its own', () => {
    expect(answers(QUESTIONS, '1. yes')).toBe(-1);
    expect(answers(QUESTIONS, '1. yes', 'fix the build', '2: no, 3: redis')).toBe(2);
    expect(answers(QUESTIONS, 'yes to 1+2, and no to 3')).toBe(0);
  });
});

describe('the pending list', () => {
  const message = (role, text, extra) => ({ role, text, at: 0, calls: [], results: [], ...extra });
  const asked = message('assistant', QUESTIONS);
  const summary = message('user', 'Summary', { isSummary: true });
  const chat = (count) => Array.from({ length: count }, (_, at) => message('user', `look at part ${at}`));
  const yes = message('user', 'go with your recommendations');

  test('is held across compactions, supplied once with its answer, and then released', () => {
    expect(quotePending(pendingListOf([asked, summary, summary], 0))).toContain('carried over, unanswered');
    const answered = quotePending(pendingListOf([asked, summary, ...chat(5), yes, ...chat(2)], 0));
    expect(answered).toContain('(and 3 more)');
    expect(answered).toContain('The answer: go with your recommendations');
    expect(pendingListOf([asked, summary, yes, summary], 0)).toBeUndefined();
  });

  test('is released by a newer list, by 21 other messages, by six after its answer, and after a week', () => {
    expect(pendingListOf([asked, message('assistant', OPTIONS)], 0).text).toBe(OPTIONS);
    expect(pendingListOf([asked, ...chat(20)], 0).text).toBe(QUESTIONS);
    expect(pendingListOf([asked, ...chat(21)], 0)).toBeUndefined();
    expect(pendingListOf([asked, yes, ...chat(6)], 0)).toBeUndefined();
    expect(pendingListOf([asked, summary], 7 * 86_400_000)).toBeUndefined();
  });

  test("from the question tool is answered by that tool's result", () => {
    const input = { questions: [{ question: 'How?', options: [{ label: 'Rebase' }, { label: 'Merge' }] }] };
    const call = message('assistant', '', { calls: [{ id: 'q', name: 'AskUserQuestion', input }] });
    const result = (isError) => message('user', '', { results: [{ callId: 'q', text: '"How?"="Merge"', isError }] });
    expect(pendingListOf([call, result(false)], 0)).toMatchObject({ text: 'How? (Rebase / Merge)', answer: 0 });
    expect(pendingListOf([call, result(true)], 0).answer).toBe(-1);
  });
});
