import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PLUGIN } from '../../support/build-plugin.js';
import { noisyLog } from '../../support/claude-code.js';
import { drive } from './drive.js';

const SESSION = '11111111-2222-4333-8444-555555555555';
const bash = (command) => ({ tool: 'Bash', input: { command } });
const fetch = (input) => ({ tool: 'mcp__spillway__fetch', input });
const earlier = (args) => `{{claude}} -p ${args} --plugin-dir ${PLUGIN} --permission-mode default </dev/null`;
const server = { command: process.execPath, args: [join(PLUGIN, 'dist/cli.cjs'), 'mcp'] };

/** Two files are read and stored at a compaction, and then one of them is put under a deny rule. */
async function searchAfterDenial(args, prompt, tool = 'mcp__spillway__fetch') {
  const { toolResults, sent } = await drive({
    prompt,
    summary: 'Work goes on.',
    files: {
      'private/a.csv': 'payroll account 7741\n',
      'private/b.csv': 'payroll account 7742\n',
      'c.csv': 'payroll day 25\n',
    },
    settings: { permissions: { allow: ['mcp__spillway'] } },
    setup: `${earlier(`go --session-id ${SESSION}`)}; ${earlier(`/compact --resume ${SESSION}`)}
      mkdir -p .claude; echo '{"permissions":{"deny":["Read(./private/**)"]}}' > .claude/settings.json`,
    args,
    steps: [
      bash('cat c.csv'),
      bash('cat private/b.csv'),
      { tool: 'Read', input: { file_path: '{{project}}/private/a.csv' } },
      { text: 'Read.' },
      bash('spillway search payroll'),
      { tool, input: { query: 'payroll' } },
      bash('spillway search payroll --everywhere'),
      { text: 'Done.' },
    ],
  });
  const [wider, ...searches] = toolResults.slice(3).reverse();
  expect(wider.prompted).toBe(true);
  expect(searches.map(({ prompted }) => prompted)).toEqual([false, false]);
  expect(sent.at(-1)).not.toMatch(/account 774/);
  return searches.map(({ seen }) => seen.match(/payroll (?:day|account) \d+/g));
}

test.each([
  [
    'resumed',
    ['--resume', SESSION, '--mcp-config', JSON.stringify({ mcpServers: { spillway: server } })],
    'mcp__spillway__search',
  ],
  ['forked', ['--resume', SESSION, '--fork-session']],
])('a %s session reaches what was stored, less what a rule now denies', async (_how, args, tool) => {
  const found = await searchAfterDenial(args, 'What was the payroll account in a.csv that you read earlier?', tool);
  expect(found).toEqual(Array(2).fill(['payroll day 25']));
});

test('a new session reaches nothing of an earlier one', async () => {
  expect(await searchAfterDenial([], 'Go on.')).toEqual([null, null]);
});

test('a session that the client does not save can fetch, and leaves nothing', async () => {
  const { toolResults, home } = await drive({
    args: ['--no-session-persistence'],
    onPermissionPrompt: 'allow',
    files: { 'run.log': noisyLog(900), 'check.sh': 'cat run.log' },
    steps: [bash('sh check.sh'), fetch({ query: 'sh check.sh', lines: '300' }), { text: 'Done.' }],
  });
  expect(toolResults[1].seen).toContain('ok 300 - totals');
  expect(['artifacts', 'sessions'].flatMap((folder) => readdirSync(join(home, folder)))).toEqual([]);
});

test('a run of a saved session that the client does not save leaves nothing of its own', async () => {
  const { toolResults, cli } = await drive({
    files: { 'run.log': noisyLog(900), 'first.sh': 'cat run.log', 'aside.sh': 'cat run.log' },
    settings: { permissions: { allow: ['Bash'] } },
    setup: `${earlier(`go --session-id ${SESSION}`)}; ${earlier(`again --resume ${SESSION}`)}`,
    args: ['--resume', SESSION, '--no-session-persistence'],
    steps: [{ text: 'Ready.' }, bash('sh first.sh'), { text: 'Ran.' }, bash('sh aside.sh'), { text: 'Done.' }],
  });
  expect(toolResults.at(-1).seen).toMatch(/^\[spillway /);
  expect(JSON.parse((await cli(['list', '--json'])).stdout).map(({ subject }) => subject)).toEqual(['sh first.sh']);
});

test.each([['/clear'], [`/resume ${SESSION}`]])(
  'after %s, our server no longer searches the session before',
  async (command) => {
    const search = { tool: 'mcp__spillway__search', input: { query: 'customer 861' } };
    const { toolResults } = await drive({
      interactive: true,
      files: { 'run.log': noisyLog(900), 'check.sh': 'cat run.log' },
      settings: { permissions: { allow: ['Bash', 'mcp__spillway'] } },
      setup: earlier(`go --session-id ${SESSION}`),
      args: ['--mcp-config', JSON.stringify({ mcpServers: { spillway: server } })],
      prompt: ['Check.', { type: command, settleMs: 3000 }, 'Look.'],
      steps: [{ text: 'Ready.' }, bash('sh check.sh'), search, { text: 'Ran.' }, search, { text: 'Done.' }],
    });
    expect(toolResults.slice(1).map(({ seen }) => seen.includes('ok 124 - totals'))).toEqual([true, false]);
  },
);

test('a stored search is withheld once a rule denies a file among its hits', async () => {
  const { toolResults } = await drive({
    summary: 'Work goes on.',
    files: { 'private/a.csv': 'payroll account 7741\n' },
    setup: `${earlier(`go --session-id ${SESSION} --tools Grep`)}; ${earlier(`/compact --resume ${SESSION}`)}`,
    args: ['--resume', SESSION],
    prompt: [
      'Look.',
      { bash: `mkdir -p .claude; echo '{"permissions":{"deny":["Read(./private/**)"]}}' > .claude/settings.json` },
      { waitMs: 3000 },
      'Again.',
    ],
    steps: [
      { tool: 'Grep', input: { pattern: 'payroll', output_mode: 'content' } },
      { text: 'Found.' },
      fetch({ query: 'payroll' }),
      { text: 'Here.' },
      fetch({ query: 'payroll' }),
      { text: 'Done.' },
    ],
  });
  expect(toolResults.slice(1).map(({ seen }) => seen.includes('7741'))).toEqual([true, false]);
});
