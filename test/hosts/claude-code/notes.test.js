import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ledgerRows } from '../../support/ledger-rows.js';
import { drive } from './drive.js';

const CHINESE = '永远不要推送到 main 分支。';
const REWOUND = 'Never use the streaming writer.';
const REASON = 'Leave the marker file alone.';
const FORK = 'Write its checkpoint now';
const DONE = { text: 'Done.' };

test('after each of two compactions the model has a rule in Chinese and a refusal, and not what was rewound', async () => {
  const run = await drive({
    interactive: true,
    prompt: [
      `Add CSV export. ${CHINESE}`,
      REWOUND,
      '/rewind',
      { after: 'Rewind', keys: ['Up'] },
      { keys: ['Enter'] },
      { after: 'Restore conversation', keys: ['Enter'] },
      { after: 'manual mode', keys: ['C-u'] },
      { type: 'Build it row by row.' },
      { after: 'Do you want to proceed?', keys: ['Up'] },
      { keys: ['Tab'] },
      { after: 'No, and tell', type: REASON },
      { after: 'for shortcuts', type: '/compact' },
      { after: 'Compacted (', keys: ['C-u'] },
      'First question',
      '/compact',
      { after: 'for shortcuts', keys: ['C-u'] },
      'Second question',
    ],
    steps: [DONE, DONE, { tool: 'Bash', input: { command: 'touch marker' } }, DONE, DONE, DONE],
  });
  const lanes = run.requests.map(({ lane }) => lane).filter((lane) => lane === 'main' || lane === 'compact');
  expect(lanes.slice(-4)).toEqual(['compact', 'main', 'compact', 'main']);
  expect(run.sent[1]).toContain(REWOUND);
  for (const sent of run.sent.slice(-2)) {
    expect(sent).toContain('Scripted summary.');
    expect(sent).toContain(
      `[1] Add CSV export. ${CHINESE}\n[2] Build it row by row.\n[3, refusing touch marker] ${REASON}`,
    );
    expect(sent).not.toContain(REWOUND);
  }
});

test('a fork that never answers is shown, and then given up', async () => {
  const run = await drive({
    interactive: true,
    env: { SPILLWAY_CHECKPOINTS_FORK: 'always' },
    prompt: [
      REASON,
      'Go on',
      '/compact',
      { after: 'A fork is writing', keys: ['C-u'] },
      { after: 'fork failed', keys: ['C-u'] },
      'Next',
    ],
    steps: [DONE, DONE, DONE],
    branches: { [FORK]: [{ hangs: true }] },
  });
  expect(run.screens[3]).toContain('A fork is writing the checkpoint');
  expect(run.screens.at(-1).replace(/\s+/g, ' ')).toContain('the fork failed: it had not answered 45 s after');
  expect(run.screens.at(-1)).not.toMatch(/A fork is writing|\ufffd/);
  expect(run.sent.at(-1)).toContain(`[1] ${REASON}`);
});

const bash = (command, usage) => ({ tool: 'Bash', input: { command }, usage });
const fetch = (from) => ({ tool: 'mcp__spillway__fetch', input: { id: { from } } });
const FAILING = {
  files: { Makefile: 'test:\n\t@echo "--- FAIL: TestRefund (0.00s)"; echo FAIL; exit 1\n' },
  settings: { permissions: { allow: ['Bash'] } },
};
const INDEXED = '(\\w{8}) make test → no later pass seen';
const size = (tokens) => ({ cache_read_input_tokens: tokens - 1000, cache_creation_input_tokens: 1000 });
const lanesOf = ({ requests }) => requests.map(({ lane }) => lane).filter((lane) => lane !== 'side');

test('a subagent’s summary has notes of its own, and it fetches a result from before it', async () => {
  const task = { subagent_type: 'general-purpose', description: 'Test', prompt: 'BRANCH-7', run_in_background: false };
  const run = await drive({
    ...FAILING,
    env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '200000' },
    prompt: CHINESE,
    steps: [{ tool: 'Agent', input: task }, DONE],
    branches: {
      'BRANCH-7': [
        bash('make test | tail'),
        bash('echo a'),
        bash('echo b', size(190_000)),
        { text: '<summary>BRANCH-7 goes on.</summary>' },
        fetch(INDEXED),
        DONE,
      ],
    },
  });
  const after = JSON.stringify(run.requests.findLast(({ lane }) => lane === 'BRANCH-7').body.messages[0]);
  expect(after).toMatch(/goes on.*Your instructions so far.*\[1\] BRANCH-7/);
  expect(after).not.toMatch(/TestRefund|永远/);
  expect(run.toolResults.at(-1).seen).toContain('--- FAIL: TestRefund');
});

test.each([
  ['summarises at 200,000 tokens', {}, 1],
  ['gives way to the user’s own window', { autoCompactWindow: 350_000 }, 0],
])('auto %s', async (_name, chosen, summaries) => {
  const run = await drive({
    settings: { ...FAILING.settings, ...chosen },
    env: { SPILLWAY_LONG_SESSIONS_MODE: 'auto' },
    prompt: [REASON, 'Go on', 'You may touch it now.'],
    steps: [bash('echo a'), DONE, bash('echo b', size(190_000)), { ...DONE, usage: size(210_000) }, DONE],
  });
  expect(lanesOf(run)).toEqual([...Array(4).fill('main'), ...Array(summaries).fill('compact'), 'main']);
  expect(run.sent.at(-1).includes(`[1] ${REASON}`)).toBe(summaries === 1);
  expect(run.sent.at(-1)).toContain('You may touch it now.');
  expect(ledgerRows(run.home).filter(({ op }) => op === 'summary')).toHaveLength(summaries);
});

test('a cold cache is priced, and /spillway:fresh carries on in a new session with no request', async () => {
  const lines = Array.from({ length: 1300 }, (_, at) => `export const price${at} = cents(${at * 37});\n`).join('');
  const names = ['a', 'b', 'c', 'd', 'e'].map((name) => `${name}.ts`);
  const run = await drive({
    ...FAILING,
    files: { ...FAILING.files, ...Object.fromEntries(names.map((name) => [name, lines])) },
    interactive: true,
    billing: {},
    virtualClock: true,
    prompt: [
      `Add refunds. ${CHINESE}`,
      { gapSeconds: 4000 },
      { after: 'cache has expired' },
      { type: '/spillway:fresh' },
      { after: 'This is a new session' },
      'What failed?',
      '/compact',
      { after: 'Compacted (', keys: ['C-u'] },
      'Go on',
    ],
    steps: [
      ...names.map((name) => ({ tool: 'Read', input: { file_path: `{{project}}/${name}` } })),
      bash('make test | tail'),
      { text: 'One test still fails.' },
      fetch(INDEXED),
      DONE,
      DONE,
    ],
  });
  expect(lanesOf(run)).toEqual([...Array(9).fill('main'), 'compact', 'main']);
  expect(run.screens.join().replace(/\s+/g, ' ')).toMatch(/pays for all 1\d\dk tokens again: about \$\d/);
  expect(run.sent[7]).toMatch(/\[1\] Add refunds\. 永远.*One test still fails\./s);
  expect(JSON.stringify(run.requests.filter(({ lane }) => lane === 'main')[7].body)).not.toMatch(
    /price1299|TestRefund/,
  );
  expect(run.toolResults.at(-1).seen).toContain('--- FAIL: TestRefund');
  expect(run.sent.at(-1)).toContain(`[1] Add refunds. ${CHINESE}\n[2] What failed?\n`);
  const folder = join(run.root, 'home/.claude/projects');
  const transcripts = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.jsonl'));
  const [left] = transcripts
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .filter((text) => text.includes('price1299'));
  expect(left).not.toMatch(/compact_boundary|What failed/);
});

test('a large session that is resumed cold is told the price before any prompt', async () => {
  const run = await drive({
    virtualClock: true,
    timeoutMs: 90_000,
    interactive: true,
    prompt: [
      'Add refunds.',
      { restart: true, awaySeconds: 7200 },
      { after: 'cache has expired' },
      { type: '/spillway:fresh' },
      { after: 'This is a new session' },
      'Go on',
    ],
    steps: [{ text: 'Refunds are in.', usage: size(150_000) }, DONE],
  });
  expect(lanesOf(run)).toEqual(['main', 'main']);
  expect(run.screens.join()).toContain('pays for all 150k tokens');
  expect(run.sent.at(-1)).toMatch(/\[1\] Add refunds\..*Refunds are in\./s);
});
