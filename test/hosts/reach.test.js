import { existsSync, readdirSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { drive as driveOpenClaw } from './openclaw/drive.js';
import { installClient } from './support/client.js';
import { PROJECT } from './support/hooked-scene.js';
import { playIsolated } from './support/isolate.js';
import { node24 } from './support/node-24.js';

const FILE = String.raw`{{home}}/.spillway/artifacts/<<^\[spillway (\w{8}): exit>>.json`;
const ID = String.raw`<<^\[spillway (\w{8}): exit>>`;
const CLI = 'node {{plugin}}/dist/cli.cjs';
const HIDDEN = 'case 300 keeps';
const END = { text: 'Done.' };

async function play(host, scenario, options) {
  const install = [['install', host]];
  const url = new URL(`${host}/player.js`, import.meta.url);
  return playIsolated(url, { files: PROJECT, before: install, commands: install, ...scenario }, options);
}

const modulesOf = (host, options) => installClient(new URL(`${host}/`, import.meta.url), options);
const shellOf =
  (tool, field = 'command') =>
  (name, command) => ({ name, tool, input: { [field]: command } });

const HOSTS = {
  codex: {
    shell: shellOf('exec_command', 'cmd'),
    drive: (scenario) => play('codex', { model: 'gpt-5.5', sandbox: 'danger-full-access', ...scenario }),
  },
  copilot: {
    shell: (name, command) => ({ name, tool: 'bash', input: { command, description: name } }),
    drive: async (scenario) =>
      play('copilot', { modules: await modulesOf('copilot'), flags: ['--allow-all'], ...scenario }),
  },
  gemini: {
    shell: shellOf('run_shell_command'),
    first: [{ tool: 'read_file', input: { file_path: 'suite.js' } }],
    drive: (scenario) =>
      play('gemini', { flags: ['--yolo'], env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' }, ...scenario }),
  },
  openclaw: {
    shell: shellOf('exec'),
    drive: ({ steps }) =>
      driveOpenClaw({
        files: PROJECT,
        script: [{ spillway: ['install', 'openclaw'] }, { local: 'a' }, { local: 'b' }],
        steps,
      }),
  },
  opencode: {
    shell: shellOf('bash'),
    drive: async (scenario) =>
      play('opencode', {
        modules: await modulesOf('opencode'),
        settings: { permission: { external_directory: 'allow' } },
        ...scenario,
      }),
  },
  pi: {
    shell: shellOf('bash'),
    async drive(scenario) {
      const node = await node24();
      const modules = await modulesOf('pi', { env: { PATH: `${dirname(node)}${delimiter}${process.env.PATH}` } });
      return play('pi', { modules, ...scenario }, { node });
    },
  },
};

async function session(host, scenario) {
  const played = await HOSTS[host].drive(scenario);
  onTestFinished(played.remove);
  const folder = (name) => join(played.home, '.spillway', name);
  const namesIn = (name) => (existsSync(folder(name)) ? readdirSync(folder(name)) : []);
  return { ...played, artifacts: namesIn('artifacts'), sessions: namesIn('sessions') };
}

test.each(Object.keys(HOSTS))('in %s a session reads its own outputs, and a later one does not', async (host) => {
  const { shell, first = [] } = HOSTS[host];
  const reads = (who) => [
    shell(`${who}File`, `sed -n 300p ${FILE}`),
    shell(`${who}Show`, `${CLI} show ${ID} --lines 300`),
    shell(`${who}Search`, `${CLI} search 'case 300 keeps' | grep :300:`),
    shell(`${who}Folder`, 'grep -rh "case 300 " ~/.spillway/artifacts'),
    END,
  ];
  const { seen, artifacts } = await session(host, {
    prompts: ['Build it.', { fresh: 'Look around.' }],
    steps: [...first, shell('build', 'node suite.js 400 0'), ...reads('own'), ...reads('other')],
  });
  expect(seen.build).not.toContain(HIDDEN);
  for (const way of ['File', 'Show']) expect(seen[`own${way}`]).toContain(HIDDEN);
  // Gemini CLI does not name its session to a command, so there our CLI needs a whole id.
  expect(seen.ownSearch.includes(HIDDEN)).toBe(host !== 'gemini');
  expect(seen.otherFile).toContain('another session’s');
  expect(seen.otherFolder).toContain('other sessions’ outputs');
  expect(seen.otherShow + seen.otherSearch).not.toContain(HIDDEN);
  expect(artifacts).toHaveLength(1);
});

test.each([
  ['codex', { fork: 'Go on.' }],
  ['opencode', ['--fork', 'Go on.']],
  ['pi', ['--fork', 'Go on.']],
])('a fork in %s reads what its parent stored', async (host, fork) => {
  const { shell } = HOSTS[host];
  const steps = [shell('build', 'node suite.js 400 0'), END, shell('file', `sed -n 300p ${FILE}`)];
  const { seen } = await session(host, { prompts: ['Build it.', fork], steps });
  expect(seen.file).toContain(HIDDEN);
});

test.each([
  ['codex', [{ fresh: 'Build it.', flags: ['--ephemeral'] }]],
  ['pi', [{ fresh: 'Build it.', flags: ['--no-session'] }]],
  ['opencode', ['Build it.', { deletes: true }]],
])('a session that %s does not keep leaves nothing in the store', async (host, prompts) => {
  const { seen, artifacts, sessions } = await session(host, {
    prompts,
    steps: [HOSTS[host].shell('build', 'node suite.js 400 0')],
  });
  expect(seen.build).toContain('400 passing');
  expect([...artifacts, ...sessions]).toEqual([]);
});

test('what a rule of opencode now denies does not come back by any way', async () => {
  const { shell } = HOSTS.opencode;
  const { seen } = await session('opencode', {
    settings: { agent: { careful: { mode: 'primary', permission: { bash: { 'node suite*': 'deny' } } } } },
    prompts: ['Build it.', ['--agent', 'careful', 'Look.']],
    steps: [
      shell('build', 'node suite.js 400 0'),
      END,
      shell('show', `${CLI} show ${ID}`),
      { name: 'read', tool: 'read', input: { filePath: FILE } },
      { name: 'fetch', tool: 'spillway_fetch', input: { id: ID } },
    ],
  });
  for (const way of ['show', 'read', 'fetch']) expect(seen[way]).toContain('rule now denies');
});

test.each([
  ['codex', '.codex/rules/own.rules', 'prefix_rule(pattern = ["node", "suite.js"], decision = "forbidden")'],
  [
    'gemini',
    '.gemini/policies/own.toml',
    '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "node suite.js"\ndecision = "deny"\npriority = 900',
  ],
])('what a rule of %s now denies does not come back', async (host, file, rule) => {
  const { shell, first = [] } = HOSTS[host];
  const { seen } = await session(host, {
    files: { ...PROJECT, 'rule.txt': rule },
    prompts: ['Build it.', 'Look.'],
    steps: [
      ...first,
      shell('build', 'node suite.js 400 0'),
      shell('before', `sed -n 300p ${FILE}`),
      shell('forbid', `install -D rule.txt ~/${file}`),
      END,
      shell('again', 'node suite.js 1 0'),
      shell('file', `sed -n 300p ${FILE}`),
      shell('show', `${CLI} show ${ID}`),
    ],
  });
  expect(seen.before).toContain(HIDDEN);
  expect(seen.again).not.toContain('1 passing');
  for (const way of ['file', 'show']) expect(seen[way]).toContain('rule now denies');
});
