import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { noisyLog } from '../../support/claude-code.js';
import { commandsIn } from '../../support/manual.js';
import { node24 } from '../support/node-24.js';
import { CLIENTS, drive } from './drive.js';
import { release } from './release.js';

const SCENARIO = {
  pluginDir: [],
  interactive: true,
  settleMs: 500,
  files: { Makefile: 'test:\n\t@cat run.txt\n', 'run.txt': noisyLog(500) },
  settings: { permissions: { allow: ['Bash(make test)'] } },
  prompt: ['Test it', { type: '/spillway doctor' }, { after: 'no hook errors' }],
  steps: [{ tool: 'Bash', input: { command: 'make test' } }, { text: 'One fails.' }],
};
const INSTALL = commandsIn('README.md').find((line) => line.startsWith('npm install -g'));
const MARKETPLACE = commandsIn('docs/getting-started.md').find((line) => line.startsWith('claude plugin'));
const from = (spec) => INSTALL.replace('--install-links .', `'${spec}'`);

/** The line that a new user types in a clone, for each way to install. */
const WAYS = {
  'a clone': () => INSTALL,
  'a packed tarball': async ({ run }) => from((await run`npm pack --silent`).stdout),
  'a git URL': ({ repository }) => from(`git+${pathToFileURL(repository)}`),
  'the marketplace': () => MARKETPLACE,
};
const NODES = { 'this Node': () => process.execPath, 'Node 24': node24 };

/** Installs, and then takes the clone away, unless it is the marketplace itself. */
async function installed(way, node) {
  const made = await release();
  const bin = join(made.root, 'global/bin');
  const line = await WAYS[way](made);
  return {
    env: {
      PATH: [bin, dirname(await NODES[node]()), '/usr/bin', '/bin'].join(delimiter),
      npm_config_prefix: dirname(bin),
      npm_config_offline: 'true',
    },
    setup: [
      `claude() { {{claude}} "$@"; }; cd '${made.repository}'`,
      `{ ${line}; } || exit`,
      line === MARKETPLACE ? '' : `rm -r '${made.repository}'`,
    ].join('\n'),
  };
}

test.each(Object.keys(WAYS).flatMap((way) => Object.keys(NODES).map((node) => [way, node])))(
  'the manual’s line installs it from %s on %s, and it works in the terminal client',
  async (way, node) => {
    const { toolResults, screens } = await drive({ ...SCENARIO, ...(await installed(way, node)) });
    expect(toolResults[0].seen).toMatch(/^\[spillway /);
    expect(screens.at(-1)).toMatch(/Shortened make test.*the mod ran in the last session/s);
    expect(screens.join()).not.toMatch(/problem|install claude-code/);
  },
);

test.each([CLIENTS.noMods, CLIENTS.earlyMods])(
  'in %s, the install adds command hooks, and they do the work',
  async (client) => {
    const { env, setup } = await installed('a git URL', 'this Node');
    const onPath = `mkdir -p ${env.npm_config_prefix}/bin; ln -s {{claude}} ${env.npm_config_prefix}/bin/claude`;
    const run = await drive(
      { ...SCENARIO, interactive: false, prompt: 'Test it', env, setup: `${onPath}\n${setup}` },
      client,
    );
    expect(run.setupOutput).toContain('command hooks were added');
    expect(run.toolResults[0].seen).toMatch(/^\[spillway .*spillway show/);
    expect(JSON.stringify(run.events)).not.toContain('install claude-code');
  },
);
