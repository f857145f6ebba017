import { expect, test } from 'vitest';
import { chooseSweep, sweptInput } from '../../../src/compression/policy/sweep.ts';
import { estimateTokens } from '../../../src/core/token-estimate.ts';
import { STUB_TOKENS } from '../../../src/cost/costs.ts';
import { toToolCall } from '../../../src/hosts/claude-code/tool-calls.ts';

const BIG = 'const total = price * quantity;\n'.repeat(40);
let calls = 0;

function exchange(name, input, result = {}) {
  const id = `call-${calls++}`;
  return [
    { role: 'assistant', text: '', calls: [toToolCall(id, name, input)], results: [] },
    { role: 'user', text: '', calls: [], results: [{ callId: id, text: BIG, isError: false, ...result }] },
  ];
}

const recent = () => [...exchange('Bash', { command: 'make' }), ...exchange('Edit', { file_path: '/in-use.ts' })];
const plan = (old, sweepEdits = true) =>
  chooseSweep([...old, ...recent()], {
    settings: { 'longSessions.keepRecent': 2, 'longSessions.sweepEdits': sweepEdits },
  });

test('old output moves, net of its stubs, and recent output stays', () => {
  const { items, freedTokens } = plan([...exchange('Read', { file_path: '/a.ts' }), ...exchange('mcp__db__query', {})]);
  expect(items.map(({ part, messageIndex, call }) => [part, messageIndex, call.name])).toEqual([
    ['result', 1, 'Read'],
    ['result', 3, 'mcp__db__query'],
  ]);
  expect(freedTokens).toBe(2 * (estimateTokens(BIG) - STUB_TOKENS));
});

test.each([
  ['an image', 'Read', { file_path: '/shot.png' }, { text: '', images: [{}] }],
  ['a result a little larger than a stub', 'Bash', { command: 'ls' }, { text: BIG.slice(0, 320) }],
  ['output that was fetched back long ago', 'Bash', { command: 'spillway show abcd1234' }],
])('%s moves', (_what, name, input, result) => {
  expect(plan(exchange(name, input, result)).items).toHaveLength(1);
});

test.each([
  ['a result that no stub undercuts', 'Bash', { command: 'ls' }, { text: 'a.ts' }],
  ['a stub', 'Bash', { command: 'ls' }, { text: `[spillway abcd1234: swept, failed]\n${BIG}` }],
  ['a result with nested instructions', 'Read', { file_path: '/a.ts' }, { isPinned: true }],
  ['a skill', 'Skill', {}],
  ['a skill’s file', 'Read', { file_path: 'C:\\work\\.claude\\skills\\ship\\steps.md' }],
  ['a plan', 'ExitPlanMode', { plan: BIG }],
  ['a plan’s file', 'Write', { file_path: '/home/me/.claude/plans/next.md', content: BIG }],
  ['a subagent’s report', 'Agent', { prompt: BIG }],
  ['an answer to a question', 'AskUserQuestion', {}],
  ['an unknown tool', 'Novelty', {}],
  ['one of our skills', 'Bash', { command: 'spillway skill run deploy' }],
  ['a memory', 'Bash', { command: 'spillway memory get freeze' }],
  ['a memory through MCP', 'mcp__spillway__memory_get', {}],
  ['a checkpoint', 'Bash', { command: 'spillway checkpoint rehydrate' }],
])('%s stays', (_what, name, input, result) => {
  expect(plan(exchange(name, input, result)).items).toEqual([]);
});

test('what a summary has replaced is no part of the context', () => {
  const summary = { role: 'user', text: 'So far…', calls: [], results: [], isSummary: true };
  expect(plan([...exchange('Bash', { command: 'make' }), summary]).items).toEqual([]);
});

test('long inputs move unless sweepEdits is off, and leave a call of the same shape', () => {
  const path = `/${'deep/'.repeat(60)}b.ts`;
  const edits = [
    ['Write', { file_path: '/a.ts', content: BIG }],
    ['MultiEdit', { file_path: path, edits: [{ old_string: 'a', new_string: BIG }, null] }],
    ['Bash', { command: `cat > c.ts <<'END'\n${BIG}END`, timeout: 5 }],
    ['Edit', { file_path: '/d.ts', old_string: 'a', new_string: 'b' }],
  ].flatMap(([name, input]) => exchange(name, input, { text: 'ok' }));
  expect(plan(edits, false).items).toEqual([]);
  expect(plan(edits).items.map(({ call }) => sweptInput(call, () => 'STUB'))).toEqual([
    { file_path: '/a.ts', content: 'STUB' },
    { file_path: path, edits: [{ old_string: 'a', new_string: 'STUB' }, null] },
    { command: "cat > c.ts <<'END'\nSTUB", timeout: 5 },
  ]);
});
