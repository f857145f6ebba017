import { expect, test } from 'vitest';
import { chooseSweep } from '../../../src/compression/policy/choose-sweep.ts';

const BIG = 'x'.repeat(1000);
let calls = 0;

function exchange(name, input, result = {}) {
  const id = `call-${calls++}`;
  return [
    { role: 'assistant', text: '', calls: [{ id, name, input }], results: [] },
    { role: 'user', text: '', calls: [], results: [{ callId: id, text: BIG, isError: false, ...result }] },
  ];
}

const recent = () => [...exchange('Bash', { command: 'make' }), ...exchange('Edit', { file_path: '/in-use.ts' })];
const plan = (old, options) =>
  chooseSweep([...old, ...recent()], {
    keepRecent: 2,
    sweepEdits: false,
    countTokens: (text) => text.length,
    ...options,
  });

test('old output moves, net of its stubs, and recent output stays', () => {
  const { items, freedTokens } = plan([...exchange('Read', { file_path: '/a.ts' }), ...exchange('mcp__db__query', {})]);
  expect(items.map(({ part, messageIndex, call }) => [part, messageIndex, call.name])).toEqual([
    ['result', 1, 'Read'],
    ['result', 3, 'mcp__db__query'],
  ]);
  expect(freedTokens).toBe(1880);
});

test.each([
  ['a small result', 'Bash', { command: 'ls' }, { text: 'a.ts' }],
  ['an image', 'Read', { file_path: '/shot.png' }, { images: [{}] }],
  ['a skill', 'Skill', {}],
  ['a skill’s file', 'Read', { file_path: 'C:\\work\\.claude\\skills\\ship\\steps.md' }],
  ['a plan', 'ExitPlanMode', {}],
  ['a plan’s file', 'Read', { file_path: '/home/me/.claude/plans/next.md' }],
  ['a subagent’s report', 'Agent', {}],
  ['an answer to a question', 'AskUserQuestion', {}],
  ['an unknown tool', 'Novelty', {}],
  ['output that was fetched back', 'Bash', { command: 'spillway show abcd1234' }],
  ['a file that recent calls work on', 'Read', { file_path: '/in-use.ts' }],
])('%s stays', (_what, name, input, result) => {
  expect(plan(exchange(name, input, result)).items).toEqual([]);
});

test('what a summary has replaced is no part of the context', () => {
  const summary = { role: 'user', text: 'So far…', calls: [], results: [], isSummary: true };
  expect(plan([...exchange('Bash', { command: 'make' }), summary]).items).toEqual([]);
});

test('edit bodies move only when asked, and never those of a failed edit', () => {
  const edits = [
    ...exchange('Write', { file_path: '/a.ts', content: BIG }, { text: 'ok' }),
    ...exchange(
      'MultiEdit',
      { file_path: '/b.ts', edits: [{ old_string: 'a', new_string: BIG }, null] },
      { text: 'ok' },
    ),
    ...exchange('Edit', { file_path: '/c.ts', old_string: BIG, new_string: BIG }, { text: 'not found', isError: true }),
  ];
  expect(plan(edits).items).toEqual([]);
  expect(plan(edits, { sweepEdits: true }).items).toMatchObject([
    { part: 'input', messageIndex: 0, text: BIG },
    { part: 'input', messageIndex: 2, text: `a\n${BIG}` },
  ]);
});
