import { expect, test } from 'vitest';
import { parseCheckpoint } from '../../../src/compression/checkpoint/document.ts';
import { guardCheckpoint, obligationsOf } from '../../../src/compression/checkpoint/guard.ts';

const RULE = '- "Never push directly to the main branch." (2026-03-01, project)';
const QUESTION = '2. Keep the old endpoint? I recommend dropping it.';
const sections = (rules, open = 'None.') =>
  parseCheckpoint(`## Rules in force\n${rules}\n## Open questions\n${open}\n## Manifest\nNone.`).sections;
const kinds = (before, after, said) => guardCheckpoint(after, obligationsOf(before), said).map(({ kind }) => kind);

test.each([
  [RULE, []],
  ['- Do not push to the main branch', []],
  ['- [retired] push directly to main branch: the user lifted it', []],
  ['- ~~Never push directly to the main branch.~~', []],
  ['None.', ['dropped']],
  ['- Write tests first', ['dropped']],
  ['- Always push directly to the main branch.', ['reversed']],
])('a rule rewritten as %j gives %j', (rewritten, expected) => {
  expect(kinds(sections(RULE), sections(rewritten))).toEqual(expected);
});

test('swapped sides and a lifted ban count as reversals', () => {
  expect(kinds(sections('- Use pnpm, not npm'), sections('- Use npm, not pnpm'))).toEqual(['reversed']);
  expect(kinds(sections('- Leave db/schema.sql alone'), sections('- Leave db/schema.sql updated'))).toEqual([
    'reversed',
  ]);
});

test('a settled rule need not be carried again, but a rule that only says "done" must', () => {
  expect(kinds(sections(`${RULE} [superseded by the next]`), sections('None.'))).toEqual([]);
  expect(kinds(sections('- “When done: run the linter.”\n- Commit when done.'), sections('None.'))).toEqual([
    'dropped',
    'dropped',
  ]);
});

test('a short rule, a rule in a paragraph and a rule in another script are guarded too', () => {
  const rules = '- No JS\n\nKeep the accents in café names.\n\n- 不要修改数据库';
  expect(kinds(sections(rules), sections('None.'))).toEqual(['dropped', 'dropped', 'dropped']);
  expect(kinds(sections(rules), sections(rules.normalize('NFD').replaceAll('\n', '\r\n')))).toEqual([]);
});

test.each([
  [QUESTION, []],
  ['None.', ['dropped']],
  ['2. Keep the old endpoint? [answered] "Drop it, nobody calls it"', []],
  ['2. Keep the old endpoint? [answered] I removed it.', ['unquoted']],
  ['2. Keep the old endpoint? [done]', ['unquoted']],
  ['2. Keep the old endpoint? [answered] "keep it for ever"', ['misquoted']],
])('a question rewritten as %j gives %j', (rewritten, expected) => {
  const said = ['drop it - nobody calls it any more'];
  expect(kinds(sections('None.', QUESTION), sections('None.', rewritten), said)).toEqual(expected);
});

test('a checkpoint is found inside a code fence, and a heading inside its own code is text', () => {
  const { sections: found } = parseCheckpoint(
    'Here:\n```markdown\n## 1. Rules\n- a b\n## Exact text\n~~~\n## Manifest\n~~~\n```',
  );
  expect(found).toEqual({ rules: '- a b', exact: '~~~\n## Manifest\n~~~' });
  expect(guardCheckpoint(found, obligationsOf())).toEqual([{ kind: 'section', item: 'Manifest' }]);
});

test('old line ends and no-break spaces give the same rules', () => {
  const { sections: found } = parseCheckpoint('##\u00a0Rules\r-\u00a0Never push\r-\u00a0Sign commits');
  expect(obligationsOf(found).rules).toEqual(['Never push', 'Sign commits']);
});
