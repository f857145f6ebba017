// The logs that Node 20 cannot read: databases and compressed files.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { PLUGIN } from '../../support/build-plugin.js';
import { sandbox } from '../../support/sandbox.js';
import { installClient } from '../support/client.js';
import { playIsolated } from '../support/isolate.js';
import { node24 } from '../support/node-24.js';

const PRICES = '{ "models": { "m": { "input": 1, "output": 1 } } }';
const node = await node24();
const sample = (name) => readFileSync(new URL(`../../fixtures/transcripts/${name}.jsonl`, import.meta.url), 'utf8');
const rowsOf = (name) => sample(name).trim().split('\n').map(JSON.parse);

async function report(HOME, ...args) {
  const options = { cwd: HOME, env: { HOME }, extendEnv: false };
  return JSON.parse((await execa(node, [join(PLUGIN, 'dist/cli.cjs'), ...args, '--json'], options)).stdout);
}

/** Adds each row to the table that it names. */
function insert(path, rows) {
  const literal = (value) => `'${(typeof value === 'string' ? value : JSON.stringify(value)).replaceAll("'", "''")}'`;
  const cell = (value) => (value === null || typeof value === 'number' ? String(value) : literal(value));
  const input = rows
    .map(
      ({ table, ...row }) =>
        `CREATE TABLE IF NOT EXISTS ${table} (${Object.keys(row)}); INSERT INTO ${table} VALUES (${Object.values(row).map(cell)});`,
    )
    .join('');
  return execa(
    node,
    ['-e', "new (require('node:sqlite').DatabaseSync)(process.argv[1]).exec(fs.readFileSync(0, 'utf8'))", path],
    { input },
  );
}

test.each([
  ['opencode', '.local/share/opencode/opencode.db'],
  ['openclaw', '.openclaw/agents/main/agent/openclaw-agent.sqlite'],
])('the database of %s gives each session as a transcript', async (host, file) => {
  const { env, write } = sandbox();
  await insert(write(join(env.HOME, file), ''), rowsOf(`${host}.rows`));
  const { totals } = await report(env.HOME, 'usage', 'daily', '--host', host);
  expect(totals).toMatchObject({ totalTokens: 4200, totalCost: expect.closeTo(0.00496, 8) });
  const { causes } = await report(env.HOME, 'usage', 'why', '--host', host);
  expect(causes.find(({ cause }) => cause === 'untraced').cost).toBe(0);
});

test('a database of opencode with tables that we do not know is not passed over in silence', async () => {
  const { env, write } = sandbox();
  await insert(write(join(env.HOME, '.local/share/opencode/opencode.db'), ''), [{ table: 'session_v9', id: 1 }]);
  expect((await report(env.HOME, 'usage', 'daily', '--host', 'opencode')).skipped.unreadableFiles).toBe(1);
});

test('a rollout counts once, before and after Codex compresses it', async () => {
  const { env, write } = sandbox();
  const path = join(env.HOME, '.codex/sessions/rollout-1.jsonl');
  const script = 'fs.writeFileSync(process.argv[1], zlib.zstdCompressSync(fs.readFileSync(0)))';
  await execa(node, ['-e', script, write(`${path}.zst`, '')], { input: sample('codex.rollout') });
  const tokens = async () => (await report(env.HOME, 'usage', 'daily', '--host', 'codex')).totals.totalTokens;
  expect(await tokens()).toBe(2100);
  write(path, sample('codex.rollout'));
  expect(await tokens()).toBe(2100);
});

test('a session of opencode 2 and its fork count each reply once, beside what opencode 1 left', async () => {
  const session = await playIsolated(new URL('opencode-2-player.js', import.meta.url), {
    modules: await installClient(new URL('.', import.meta.url), { env: { npm_config_ignore_scripts: 'true' } }),
    runs: [['Run the checks.'], ['--continue', '--fork', 'Again.']],
    steps: [
      { tool: 'shell', input: { command: 'seq 400; exit 3' }, promptTokens: 1000 },
      { text: 'It fails.', promptTokens: 2000 },
      { text: 'Still.', promptTokens: 4000 },
    ],
  });
  onTestFinished(session.remove);
  const usage = (view) => report(session.home, 'usage', view, '--host', 'opencode');
  const { sessions, skipped } = await usage('session');
  expect(sessions).toMatchObject([{ inputTokens: 3000, modelsUsed: ['m'] }, { inputTokens: 4000 }]);
  expect(skipped).toMatchObject({ damagedLines: 0, unreadableFiles: 0 });
  await insert(join(session.home, '.local/share/opencode/opencode.db'), rowsOf('opencode.rows'));
  expect((await usage('daily')).totals.totalTokens).toBe(7030 + 4200);
  sandbox().write(join(session.home, '.spillway/prices.json'), PRICES);
  expect((await usage('why')).commands.find(({ name }) => name === 'seq').tokens).toBeGreaterThan(300);
});
