import { cpSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from '../../../scripts/build-bundles.mjs';
import { PLUGIN } from '../../support/build-plugin.js';
import { noisyLog } from '../../support/claude-code.js';
import { sandbox } from '../../support/sandbox.js';
import { CLIENTS, drive } from './drive.js';

const SCENARIO = {
  pluginDir: [],
  files: { 'run.txt': noisyLog(500) },
  steps: [{ tool: 'Bash', input: { command: 'sort -s -k 9 run.txt' } }],
  onPermissionPrompt: 'allow',
};

/** A repository as a user would get it, with the bundles of the current source. */
async function release() {
  const box = sandbox();
  const repository = join(box.root, 'spillway');
  mkdirSync(repository);
  for (const name of ['package.json', '.claude-plugin'])
    cpSync(join(ROOT, name), join(repository, name), { recursive: true });
  cpSync(PLUGIN, join(repository, 'hooks'), { recursive: true });
  const run = execa({ cwd: repository, env: box.env, extendEnv: false });
  await run`git init`;
  await run`git add .`;
  await run`git -c user.name=dev -c user.email=dev@example.com commit -m release`;
  return { root: box.root, repository, run };
}

test.each([
  [
    'a packed tarball',
    CLIENTS.current,
    async ({ run, repository }) => join(repository, (await run`npm pack --silent`).stdout),
  ],
  ['a git URL', CLIENTS.noMods, ({ repository }) => `git+${pathToFileURL(repository)}`],
])('installed offline from %s, it works in the next session of %s', async (_from, client, specOf) => {
  const made = await release();
  const prefix = join(made.root, 'global');
  await made.run({
    cwd: made.root,
  })`npm install -g --offline --ignore-scripts --prefix ${prefix} ${await specOf(made)}`;
  const { toolResults } = await drive({ ...SCENARIO, setup: `'${prefix}/bin/spillway' install claude-code` }, client);
  expect(toolResults[0].seen).toMatch(/^\[spillway /);
});

test('it installs from this repository as a marketplace, and doctor sees the mod', async () => {
  const { repository } = await release();
  const setup = `{{claude}} plugin marketplace add '${repository}' && {{claude}} plugin install spillway@spillway`;
  const { toolResults, cli } = await drive({ ...SCENARIO, setup });
  expect(toolResults[0].seen).toMatch(/^\[spillway /);
  expect((await cli(['doctor', 'claude-code'], { PATH: dirname(process.execPath) })).stdout).toMatch(
    /installed as spillway@spillway[\s\S]*the mod ran in the last session/,
  );
});
