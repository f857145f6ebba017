import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { drive } from './drive.js';
import { textOf } from './rig/mock-api.mjs';

// No test here sets anything of Spillway's: these are the defaults.

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const BILLED = {
  billing: { prices: { read: 0.05 } },
  virtualClock: true,
  strictThinking: true,
  permissionMode: 'acceptEdits',
};
const DONE = { thinkingTokens: 100, text: 'Done.' };

const source = (name, lines = 300) =>
  Array.from({ length: lines }, (_, at) => `export const ${name}${at} = price(${at * 37});\n`).join('');
const step = (tool, input, more) => ({ thinkingTokens: 300, tool, input, ...more });
const read = (name) => step('Read', { file_path: `{{project}}/${name}` });
const write = (name, content) => step('Write', { file_path: `{{project}}/${name}`, content });
const echoes = (count) => Array.from({ length: count }, (_, at) => step('Bash', { command: `echo ${at}` }));
const reading = (count, lines) => {
  const names = Array.from({ length: count }, (_, at) => `part${at}.ts`);
  return {
    files: Object.fromEntries(names.map((name, at) => [name, source(`p${at}x`, lines)])),
    reads: names.map(read),
  };
};

const inLane = ({ requests }, wanted = 'main') => requests.filter(({ lane }) => lane === wanted);
const lanes = ({ requests }) => [...new Set(requests.map(({ lane }) => lane))];
const tokens = ({ billed: { usage } }) =>
  usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens;
const blocks = ({ body }, type) =>
  body.messages.flatMap(({ content }) => content).filter((block) => block.type === type);
const isSwept = ({ body }) => JSON.stringify(body.messages).includes(': swept');
const ledgerOps = ({ home }) =>
  readdirSync(join(home, 'ledger')).flatMap((day) =>
    readFileSync(join(home, 'ledger', day), 'utf8').match(/(?<="op":")[\w-]+/g),
  );

test('a cold history is halved, comes back on request, and stays swept after a resume', async () => {
  const { files, reads } = reading(12);
  const body = source('written');
  const fetch = (id, more) => step('mcp__spillway__fetch', { id: { from: id }, ...more });
  const run = await drive({
    ...BILLED,
    files,
    setup: `echo ${PIXEL} | base64 -d > pixel.png`,
    prompt: ['Build it', { gapSeconds: 4000 }, 'Go on', { restart: true }, 'Once more'],
    steps: [
      { ...write('new.ts', body), thinking: 'I will start with the prices.' },
      { ...read('pixel.png'), thinking: 'Weighing the tax table. '.repeat(60) },
      ...reads,
      ...echoes(20),
      DONE,
      fetch('"content":"\\[spillway (\\w+)'),
      fetch('spillway (\\w+): swept project/pixel.png'),
      fetch('thinking is in (\\w+)'),
      DONE,
      write('part0.ts', 'gone'),
      read('part0.ts'),
      write('part0.ts', 'replaced'),
      DONE,
    ],
  });
  expect(lanes(run)).toEqual(['main']);
  const [before, after, last] = [34, 35, -1].map((at) => run.requests.at(at));
  expect(run.requests.slice(0, 35).some(isSwept)).toBe(false);
  expect(tokens(after)).toBeLessThan(tokens(before) / 2);
  expect(blocks(after, 'tool_use').map(({ id }) => id)).toEqual(blocks(before, 'tool_use').map(({ id }) => id));
  expect([...blocks(after, 'thinking'), ...blocks(after, 'image')]).toEqual([]);
  expect(run.sent[35]).toMatch(/Build it.*I will start with the prices\..*Done\..*Go on/s);
  expect(JSON.stringify(after.body)).not.toMatch(/Weighing the tax|written7|p3x7/);
  expect(textOf(blocks(after, 'tool_result')[2].content)).toMatch(
    /^\[spillway \w+: swept project\/part0.ts, ok, 30\d lines\]/,
  );

  const [written, image, thinking, blind, , informed] = run.toolResults.slice(34);
  expect(written.seen).toContain(body.trimEnd());
  expect(JSON.stringify(blocks(run.requests[37], 'tool_result').at(-1))).toContain(PIXEL);
  expect(thinking.seen).toContain('Weighing the tax table.');
  expect([written, image, thinking].map(({ prompted }) => prompted)).toEqual([false, false, false]);
  expect(blind).toMatchObject({ isError: true, seen: expect.stringContaining('Read it again') });
  expect(informed.isError).toBe(false);
  expect(JSON.stringify(last.body)).not.toContain('p3x7');
  expect(run.requests[39].billed.usage.cache_read_input_tokens).toBeGreaterThan(0.9 * tokens(run.requests[38]));
});

test('a warm history is left alone, and is swept when it is resumed cold', async () => {
  const { files, reads } = reading(12);
  const run = await drive({
    ...BILLED,
    files,
    prompt: ['Look', { gapSeconds: 120 }, 'Go on', { restart: true, awaySeconds: 7200 }, 'Again'],
    steps: [...reads, ...echoes(20), DONE, DONE, DONE],
  });
  expect(lanes(run)).toEqual(['main']);
  expect(run.requests.map(isSwept)).toEqual([...Array(34).fill(false), true]);
});

test('a long warm history is swept in mid-turn, and commands never see the lowered threshold', async () => {
  const { files, reads } = reading(20, 650);
  const steps = Array.from({ length: 50 }, () =>
    step('Bash', { command: 'echo "[$CLAUDE_AUTOCOMPACT_PCT_OVERRIDE]"' }),
  );
  const run = await drive({
    ...BILLED,
    files,
    onPermissionPrompt: 'allow',
    prompt: ['Look', { restart: true }, 'Again'],
    steps: [...reads, ...steps, DONE, DONE],
  });
  const first = run.requests.findIndex(isSwept);
  expect(lanes(run)).toEqual(['main']);
  expect(tokens(run.requests[first - 1])).toBeGreaterThan(200_000);
  expect(run.requests.slice(first).every(isSwept)).toBe(true);
  expect(blocks(run.requests.at(-1), 'tool_result')).toHaveLength(70);
  expect(new Set(run.toolResults.slice(20).map(({ seen }) => seen.split('\n')[0]))).toEqual(new Set(['[]']));
});

test('a subagent is swept after a wait that outlasted the budget for pings', async () => {
  const { files, reads } = reading(12);
  const task = { subagent_type: 'general-purpose', description: 'Read', prompt: 'BRANCH-7', run_in_background: false };
  const slow = { ...read('sub/d.ts'), seconds: 3000 };
  const fetch = step('mcp__spillway__fetch', { id: { from: 'spillway (\\w+): swept project/part3' }, lines: '8' });
  const run = await drive({
    ...BILLED,
    files: { ...files, 'sub/d.ts': source('d', 3), 'sub/CLAUDE.md': 'Indent with tabs here.' },
    steps: [step('Agent', task), DONE],
    branches: { 'BRANCH-7': [...reads, ...echoes(20), slow, fetch, DONE] },
  });
  expect(lanes(run)).toEqual(['main', 'BRANCH-7', 'fork']);
  expect(inLane(run, 'BRANCH-7').map(isSwept).slice(-3)).toEqual([false, true, true]);
  expect(run.toolResults.at(-1).seen).toContain('p3x7');
  expect(JSON.stringify(inLane(run, 'BRANCH-7').at(-1).body)).toContain('Indent with tabs here.');
  expect(inLane(run).some(isSwept)).toBe(false);
});

test('rare tools are deferred, one loads and runs, and the next session keeps it', async () => {
  const run = await drive({
    ...BILLED,
    prompt: ['Who is there?', { restart: true }, 'Again'],
    steps: [step('ToolSearch', { query: 'select:ListAgents' }), step('ListAgents', {}), DONE, DONE],
  });
  const listed = ({ body }) => body.tools.filter((tool) => !tool.defer_loading).map(({ name }) => name);
  const [first, second] = run.requests;
  expect(listed(first)).toEqual(expect.not.arrayContaining(['Workflow', 'ListAgents']));
  expect(run.sent[0]).toMatch(/ListAgents[\s\S]*Workflow/);
  expect(run.toolResults.map(({ isError }) => isError)).toEqual([false, false]);
  expect(second.billed.usage.cache_read_input_tokens).toBeGreaterThan(0.9 * tokens(first));
  expect(listed(run.requests.at(-1))).toEqual(listed(first));
  expect(lanes(run)).toEqual(['main']);
  const history = JSON.parse(readFileSync(join(run.home, 'cache/tools-claude-code.json'), 'utf8'));
  expect(history).toEqual({ version: 1, lastUsedAt: { ListAgents: expect.any(Number) } });
});

test('the cache is kept warm during a long command, and not while the user is away', async () => {
  const thinker = { thinkingTokens: 4000 };
  const work = Array.from({ length: 12 }, () => step('Bash', { command: 'echo on' }, thinker));
  const run = await drive({
    ...BILLED,
    prompt: ['Build it', { gapSeconds: 1000 }, 'Back'],
    steps: [...work, step('Bash', { command: 'echo built' }, { seconds: 400 }), DONE, DONE],
  });
  expect(run.requests.map(({ lane }) => lane).slice(12)).toEqual(['main', 'fork', 'main', 'main']);
  expect(run.requests[13].body.max_tokens).toBe(1);
  const [afterCommand, afterBreak] = run.requests.slice(14).map(({ billed }) => billed.usage.cache_read_input_tokens);
  expect(afterCommand).toBeGreaterThan(50_000);
  expect(afterBreak).toBe(0);
  expect(ledgerOps(run).filter((op) => op === 'ping')).toHaveLength(1);
});

test('the saving that stats reports is the gap between the bills with and without Spillway', async () => {
  const { files, reads } = reading(20, 650);
  const scenario = { ...BILLED, files, steps: [...reads, ...echoes(60), DONE] };
  const [bare, ours] = await Promise.all([drive({ ...scenario, pluginDir: [] }), drive(scenario)]);
  const billedPct = 100 * (1 - ours.bill.cost / bare.bill.cost);
  const { saved_pct } = JSON.parse((await ours.cli(['stats', '--verify', '--json'])).stdout).bill;
  expect(billedPct).toBeGreaterThan(10);
  expect(saved_pct).toBeLessThanOrEqual(billedPct);
  expect(saved_pct).toBeGreaterThan(billedPct - 3);
});
