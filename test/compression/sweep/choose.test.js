import { expect, test } from 'vitest';
import { chooseSweep, movingStrings } from '../../../src/compression/sweep/choose.ts';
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
    settings: {
      'longSessions.keepRecent': 2,
      'longSessions.sweepEdits': sweepEdits,
      maskSecrets: true,
      leaveAlone: ['terraform plan'],
    },
  });

test('old output moves, net of its stubs, and recent output stays', () => {
  const { items, freedTokens } = plan([...exchange('Read', { file_path: '/a.ts' }), ...exchange('Grep', {})]);
  expect(items.map(({ part, use }) => [part, use.name])).toEqual([
    ['result', 'Read'],
    ['result', 'Grep'],
  ]);
  expect(freedTokens).toBe(2 * (estimateTokens(BIG) - STUB_TOKENS));
});

test.each([
  ['an image', 'Read', { file_path: '/shot.png' }, { text: '', images: [{}] }],
  ['a result a little larger than a stub', 'Bash', { command: 'ls' }, { text: BIG.slice(0, 320) }],
  ['a run with its streams joined', 'Bash', { command: 'cd a && make 2>&1' }],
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
  ['an MCP result, which may be the user’s answer', 'mcp__forms__ask', {}],
  [
    'a refusal, with what was refused',
    'Write',
    { file_path: '/a.ts', content: BIG },
    { isError: true, neverRan: true },
  ],
  ['a task that runs on', 'Bash', { command: 'npm start' }, { text: `Command running in background: b1\n${BIG}` }],
  ['a job of the shell', 'Bash', { command: 'npm start & echo $!' }],
  ['a skill read in the shell', 'Bash', { command: 'cd ship && cat SKILL.md' }],
  ['local instructions', 'Read', { file_path: '/app/CLAUDE.local.md' }],
  ['a folder of rules', 'Bash', { command: 'head -99 .claude/rules/*' }],
  ['a memory file', 'Read', { file_path: '/home/me/notes/memory/deploys.md' }],
  ['what the user wants left alone', 'Bash', { command: 'terraform plan -no-color' }],
  ['an output that is all secret', 'Bash', { command: 'cat ~/.pgpass' }],
  ['an unknown tool', 'Novelty', {}],
  ['one of our skills', 'Bash', { command: 'spillway skill run deploy' }],
  ['a memory', 'Bash', { command: 'spillway memory get freeze' }],
  ['a memory through MCP', 'mcp__spillway__memory_get', {}],
  ['a checkpoint', 'Bash', { command: 'spillway checkpoint rehydrate' }],
])('%s stays', (_what, name, input, result) => {
  expect(plan(exchange(name, input, result)).items).toEqual([]);
});

test('long inputs move unless sweepEdits is off, and an edit’s two sides move together', () => {
  const path = `/${'deep/'.repeat(60)}b.ts`;
  const edits = [
    ['Write', { file_path: '/a.ts', content: BIG }],
    ['MultiEdit', { file_path: path, edits: [{ old_string: 'a', new_string: BIG }, null] }],
    ['Bash', { command: `cat > c.ts <<'END'\n${BIG}END`, description: 'Write it' }],
    ['Edit', { patch: `*** Begin Patch\n*** Add File: e.ts\n${BIG}` }],
    ['Edit', { file_path: '/d.ts', old_string: 'a', new_string: 'b' }],
  ].flatMap(([name, input]) => exchange(name, input, { text: 'ok' }));
  expect(plan(edits, false).items).toEqual([]);
  const moved = plan(edits).items.map(({ use }) => movingStrings(use).map(({ place, keptStart }) => keptStart + place));
  expect(moved).toEqual([['1'], ['1', '2'], ["cat > c.ts <<'END'\n0"], ['*** Add File: e.ts\n0']]);
});
