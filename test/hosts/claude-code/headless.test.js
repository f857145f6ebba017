import { expect, test } from 'vitest';
import { PLUGIN } from '../../support/build-plugin.js';
import { noisyLog } from '../../support/claude-code.js';
import { CLIENTS, drive, withCommandHooks } from './drive.js';

const INSTALL = `node ${PLUGIN}/dist/cli.cjs install claude-code`;
const JOB = {
  pluginDir: [],
  files: { Makefile: 'test:\n\t@cat run.txt run.txt; echo the ending; exit 1\n', 'run.txt': noisyLog(500) },
  steps: [{ tool: 'Bash', input: { command: 'make test' } }],
};
const ALLOWED = ['--allowedTools', 'Bash(make test)'];
const GIVEN = ['--plugin-dir', PLUGIN];
/** Whether the model got a preview, and whether it got the ending that the client loses. */
const outcome = ({ toolResults: [{ seen }] }) => [seen.includes('[spillway '), seen.includes('the ending')];

test.each([
  ['installed', INSTALL, [], [true, true]],
  ['installed, with --bare', INSTALL, ['--bare'], [false, false]],
  ['installed, with --setting-sources project', INSTALL, ['--setting-sources', 'project'], [false, false]],
  ['installed, with --plugin-dir too', INSTALL, GIVEN, [true, true]],
  ['given with --setting-sources project', ':', [...GIVEN, '--setting-sources', 'project'], [true, true]],
  ['given with --bare', ':', [...GIVEN, '--bare'], [false, false]],
])('claude -p, %s', async (_how, setup, args, expected) => {
  expect(outcome(await drive({ ...JOB, setup, args: [...args, ...ALLOWED] }))).toEqual(expected);
});

test('doctor knows of --plugin-dir, in the session and before it', async () => {
  const { events, cli } = await drive({ prompt: '/spillway doctor' });
  expect(JSON.stringify(events)).toMatch(/ok +claude-code plugin +loaded from/);
  const required = (more) => cli(['doctor', 'claude-code', '--require', ...more], { PATH: process.env.PATH });
  await expect(required([])).rejects.toMatchObject({ exitCode: 1, stdout: expect.stringContaining('not installed') });
  expect((await required(GIVEN)).exitCode).toBe(0);
});

test('the Agent SDK loads it as a local plugin, and the model fetches with no permission', async () => {
  const fetch = { tool: 'mcp__spillway__fetch', input: { id: { from: '\\[spillway (\\w+):' }, lines: '7' } };
  const sdk = { plugins: [{ type: 'local', path: PLUGIN }], allowedTools: ['Bash(make test)'], settingSources: [] };
  const run = await drive({ ...JOB, sdk, steps: [...JOB.steps, fetch] });
  expect(outcome(run)).toEqual([true, true]);
  expect(run.toolResults[1].seen).toContain('ok 7 - ');
});

test.each([
  [
    'has no mods and no command hooks',
    CLIENTS.noMods,
    { pluginDir: PLUGIN, commandHooks: false },
    'To add command hooks',
  ],
  [
    'has mods that are too early',
    CLIENTS.earlyMods,
    { pluginDir: PLUGIN, commandHooks: false },
    'To add command hooks',
  ],
  ['has both', CLIENTS.current, { pluginDir: PLUGIN, settings: withCommandHooks() }, 'To remove them'],
])('a session says so when its client %s', async (_kind, client, more, advice) => {
  const { events, toolResults, requests, cli } = await drive({ ...JOB, args: ALLOWED, ...more }, client);
  expect(JSON.stringify(events)).toContain(advice);
  expect(JSON.stringify(requests)).not.toContain(advice);
  const previews = `${toolResults[0].seen}${toolResults[0].alongside}`.split('[spillway ').length - 1;
  expect(previews).toBe(client === CLIENTS.current ? 1 : 0);
  expect((await cli(['install', 'claude-code'])).stdout).toMatch(previews ? /Removed the hooks/ : /hooks were added/);
});

test('a session that is turned off before its first prompt sends what the client alone would, and our fetch tool', async () => {
  const sent = ({ requests }) => {
    const { tools, messages } = requests.find(({ lane }) => lane === 'main').body;
    const listings = JSON.stringify(messages).match(/The following (?:skills|deferred)[^"]*/g);
    return {
      tools: tools
        .map(({ name }) => name)
        .filter((name) => name !== 'mcp__spillway__fetch')
        .sort(),
      listings,
    };
  };
  const plain = sent(await drive({ pluginDir: [], prompt: 'Hello' }));
  expect(sent(await drive({ prompt: ['/spillway off', 'Hello'] }))).toEqual(plain);
  expect(sent(await drive({ prompt: 'Hello' }))).not.toEqual(plain);
});
