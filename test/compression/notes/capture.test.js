import { describe, expect, test } from 'vitest';
import { askingListIn as listIn, pendingList } from '../../../src/compression/notes/asking-list.ts';
import { sentencesOf } from '../../../src/compression/notes/prose.ts';
import { userMessages } from '../../../src/compression/notes/user-messages.ts';
import { instructionKind, isLastingRule } from '../../../src/rules/instructions.ts';

const QUESTIONS = '1. Refund to the card?\n2. Keep the old endpoint?\n3. SQS or Redis?';
const OPTIONS = '1. Postgres (recommended)\n2. SQLite\n3. Files';
const rulesIn = (text) => sentencesOf(text).filter((sentence) => isLastingRule(instructionKind(sentence)));

describe('the rules in a message', () => {
  test.each([
    'Never push to main.',
    'I want you to always run lint first.',
    'Note: never run the seed script.',
    'Never use `any`;',
    'Never touch src/a.ts, src/b.ts, src/c.ts, src/d.ts, src/e.ts, src/f.ts, src/g.ts, src/h.ts.',
    '⚠️ *Never* rebase.',
    "Don't work on main.",
    'Never push. Unless I say so.',
    '永远不要推送到 main 分支。',
  ])('%s is kept as typed', (rule) => {
    expect(rulesIn(`Thanks for that. ${rule}\r\n\r\nOn to the cart.`)).toEqual([rule]);
  });

  test.each([
    'Why do we never cache this?',
    '```\n// never call this twice\nNever do it.\n```',
    '> Always reply within a day.',
    'warning: do not use this flag',
    'if (never) run(always, never);',
  ])('%j holds none', (text) => expect(rulesIn(text)).toEqual([]));

  test('stay whole when they are wrapped', () => {
    const start = 'Never run the migration against the production database until the backup';
    expect(rulesIn(`${start}\nhas finished.\n- a task`)).toEqual([`${start} has finished.`]);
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

describe('the pending list', () => {
  const message = (role, text, extra) => ({ role, text, at: 0, calls: [], results: [], ...extra });
  const asked = message('assistant', QUESTIONS);
  const summary = message('user', 'Summary', { isSummary: true });
  const chat = (count) => Array(count).fill(message('user', 'go on', { typed: [{ source: 'prompt', text: 'go on' }] }));
  const listAfter = (messages, now = 0) => pendingList(messages, userMessages(messages, String), now, String);

  test('is held across compactions, with the place where its answer would be', () => {
    expect(listAfter([...chat(2), asked, summary, ...chat(3), summary])).toContain(
      `Message 3 and later ones may answer it:\n\`\`\`\n${QUESTIONS}\n\`\`\``,
    );
  });

  test('is released by a newer list, by 21 messages, and after a week', () => {
    expect(listAfter([asked, message('assistant', OPTIONS)])).toContain(`It has no answer yet:\n\`\`\`\n${OPTIONS}\n`);
    expect(listAfter([asked, ...chat(20)])).toContain(QUESTIONS);
    expect(listAfter([asked, ...chat(21)])).toBeUndefined();
    expect(listAfter([asked, summary], 7 * 86_400_000)).toBeUndefined();
  });
});
