import { expect, test } from 'vitest';
import { installFakeRtk } from '../../support/fake-rtk.js';
import { sandbox } from '../../support/sandbox.js';

test('shows what would run, and why', async () => {
  const box = sandbox();
  installFakeRtk(box);
  const { stdout } = await box.cli(['rewrite', 'git log --stat', '--json']);
  expect(JSON.parse(stdout)).toEqual({
    original: 'git log --stat',
    command: 'rtk git log --stat',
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
