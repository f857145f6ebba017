import { expect, test } from 'vitest';
import { installFakeRtk } from '../../support/fake-rtk.js';
import { sandbox } from '../../support/sandbox.js';

test('shows what would run, and why', async () => {
  const box = sandbox();
  installFakeRtk(box);
  const { stdout } = await box.cli(['rewrite', 'git status', '--json']);
  expect(JSON.parse(stdout)).toEqual({
    original: 'git status',
    command: 'rtk git status',
    via: 'rtk',
    reasons: ['it is read-only, and its output is unbounded', 'RTK has a filter for it'],
  });
});

test('takes a command as separate words, and names the flag that stops a rewrite', async () => {
  const { stdout } = await sandbox().cli(['rewrite', '--', 'find', '.', '-name', '*.log', '-delete']);
  expect(stdout).toBe(
    "find . -name '*.log' -delete\n\n# Left alone: find -delete may write, run a program or never end.\n",
  );
});

test('says why a command does not go to RTK', async () => {
  const box = sandbox();
  installFakeRtk(box);
  expect((await box.cli(['rewrite', 'ls'])).stdout).toMatch(
    /^ls\n\n# Left alone: .*RTK leaves out dist.*runs as typed/,
  );
});

test('doctor finds no want in a missing RTK unless it was asked for, and says what RTK takes', async () => {
  const box = sandbox();
  const findings = async (env) => {
    const { findings } = JSON.parse((await box.cli(['doctor', '--json'], { env })).stdout);
    return findings
      .filter(({ topic }) => topic === 'rewrite')
      .map(({ level, detail }) => `${level} ${detail}`)
      .join('\n');
  };
  expect(await findings()).toMatch(/^ok RTK is optional/);
  expect(await findings({ SPILLWAY_EXEC_REWRITE_BACKEND: 'rtk' })).toMatch(/^limited RTK is not in use/);
  installFakeRtk(box);
  expect(await findings()).toMatch(/^ok RTK takes .*git status.*\n(?:.*\n)*ok not find: RTK leaves out hidden/);
});
