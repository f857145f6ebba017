import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { drive } from './drive.js';

// No test here sets anything of Spillway's: these are the defaults.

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
const echoes = (count) => Array.from({ length: count }, (_, at) => step('Bash', { command: `echo ${at}` }));
const reading = (count, lines) => {
  const names = Array.from({ length: count }, (_, at) => `part${at}.ts`);
  return {
    files: Object.fromEntries(names.map((name, at) => [name, source(`p${at}x`, lines)])),
    reads: names.map(read),
  };
};

const lanes = ({ requests }) => [...new Set(requests.map(({ lane }) => lane))];
const tokens = ({ billed: { usage } }) =>
  usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens;
const blocks = ({ body }, type) =>
  body.messages.flatMap(({ content }) => content).filter((block) => block.type === type);
const ledgerOps = ({ home }) =>
  readdirSync(join(home, 'ledger')).flatMap((day) =>
    readFileSync(join(home, 'ledger', day), 'utf8').match(/(?<="op":")[\w-]+/g),
  );

test('a long history is sent as it was, after a break too', async () => {
  const { files, reads } = reading(12);
  const run = await drive({
    ...BILLED,
    files,
    prompt: ['Look', { gapSeconds: 4000 }, 'Go on'],
    steps: [...reads, ...echoes(20), DONE, DONE],
  });
  const [before, after] = run.requests.slice(-2).map((request) => blocks(request, 'tool_result'));
  expect(lanes(run)).toEqual(['main']);
  expect(after.map(({ content }) => content)).toEqual(before.map(({ content }) => content));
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
  expect(history.lastUsedAt).toEqual({ ListAgents: expect.any(Number) });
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
  const env = { SPILLWAY_LONG_SESSIONS_MODE: 'auto' };
  const scenario = { ...BILLED, files, env, steps: [...reads, ...echoes(60), DONE] };
  const [bare, ours] = await Promise.all([drive({ ...scenario, pluginDir: [] }), drive(scenario)]);
  const billedPct = 100 * (1 - ours.bill.cost / bare.bill.cost);
  const { saved_pct } = JSON.parse((await ours.cli(['stats', '--verify', '--json'])).stdout).bill;
  expect(billedPct).toBeGreaterThan(10);
  expect(saved_pct).toBeLessThanOrEqual(billedPct);
  expect(saved_pct).toBeGreaterThan(billedPct - 3);
});
