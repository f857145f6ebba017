import { chmodSync, cpSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/build-bundles.mjs';
import { workSession, writeTranscript } from '../compression/transcript.js';
import { PLUGIN } from '../support/build-plugin.js';
import { noisyLog } from '../support/claude-code.js';
import { blocksIn, commandsIn, PAGES, pageText } from '../support/manual.js';
import { sandbox } from '../support/sandbox.js';

/** These need a real client, and test/hosts/ runs them; or they are what runs this test. */
const RUN_ELSEWHERE = /^(npm install -g|npm ci|claude |openclaw |npm run bench)/;

/** Someone with Claude Code, one past session, the manual's sample output, and a project that has tests. */
function reader() {
  const box = sandbox();
  const bin = join(box.root, 'bin');
  chmodSync(box.write(join(bin, 'spillway'), `#!/bin/sh\nexec node '${PLUGIN}/dist/cli.cjs' "$@"\n`), 0o755);
  cpSync(join(ROOT, 'artifacts.example'), box.home, { recursive: true });
  const usage = { input_tokens: 5000, output_tokens: 200 };
  const billed = (row) => ({
    ...row,
    timestamp: new Date().toISOString(),
    message: row.type === 'assistant' ? { ...row.message, model: 'claude-sonnet-4-5', usage } : row.message,
  });
  writeTranscript(box, '3f2a9c1e', workSession().flat(2).map(billed));
  box.write(join(box.project, 'run.txt'), noisyLog(400));
  const { name, type, exports } = JSON.parse(pageText('package.json'));
  const scripts = { test: 'cat run.txt' };
  box.write(join(box.project, 'package.json'), JSON.stringify({ name, type, exports, scripts }));
  symlinkSync(PLUGIN, join(box.project, 'hooks'));
  const env = { ...box.env, PATH: bin + delimiter + box.env.PATH, npm_config_update_notifier: 'false' };
  env.GITHUB_STEP_SUMMARY = join(box.root, 'summary.md');
  const run = execa({ cwd: box.project, env, extendEnv: false, reject: false, input: '' });
  return { box, run };
}

test.each(PAGES.filter((page) => commandsIn(page).some((line) => !RUN_ELSEWHERE.test(line))))(
  'the commands in %s work, in the order given',
  async (page) => {
    const { run } = reader();
    for (const line of commandsIn(page).filter((each) => !RUN_ELSEWHERE.test(each))) {
      const { exitCode, stdout, stderr } = await run('bash', ['-o', 'pipefail', '-c', line]);
      expect(exitCode, `${line}\n${stdout}\n${stderr}`).toBe(0);
      if (!line.includes('>')) expect(stdout, line).not.toBe('');
    }
  },
  120_000,
);

test('the library’s example runs', async () => {
  const { stdout, stderr } = await reader().run('node', [
    '--input-type=module',
    '-e',
    ...blocksIn('docs/library.md', 'js'),
  ]);
  expect(stdout, stderr).toMatch(/^\[spillway .*3 cents short.*totals the cart.*Stripe/s);
});

test('the sample rule, settings and prices are accepted', async () => {
  const { box } = reader();
  box.write(join(box.home, 'rules/output/deploy.json'), blocksIn('docs/rules.md', 'json')[0]);
  box.write(join(box.home, 'config.json'), blocksIn('docs/settings.md', 'jsonc')[0]);
  box.write(join(box.home, 'prices.json'), blocksIn('docs/your-bill.md', 'json')[0]);
  for (const args of [['rules', 'check'], ['settings'], ['usage', 'daily']]) {
    expect(await box.cli(args)).toMatchObject({ exitCode: 0, stderr: '' });
  }
  expect((await box.cli(['rules', 'list'])).stdout).toMatch(/deploy +user +active/);
});
