import { expect, test } from 'vitest';
import { idIn, noisyLog } from '../support/claude-code.js';
import { sandbox } from '../support/sandbox.js';

test.each([
  [['sh', '-c', 'echo out; echo err >&2; echo end; exit 7'], 7, 'out\nerr\nend\n'],
  [['sh', '-c', 'kill -TERM $$'], 143, ''],
  [['echo a b | wc -w'], 0, '2\n'],
  [['printf', '%s', '$HOME; --help'], 0, '$HOME; --help'],
  [['no-such-program', 'x'], 127, ''],
])('run %j keeps the output and the status', async (command, status, output) => {
  const { exitCode, stdout } = await sandbox().cli(['run', '--', ...command]);
  expect([exitCode, stdout]).toEqual([status, output]);
});

test('run and reduce give the same preview, and what they hide can be shown', async () => {
  const { cli, write, project } = sandbox();
  write(`${project}/saved.txt`, noisyLog(900));
  const ran = await cli(['run', '--', 'cat saved.txt; exit 1']);
  const reduced = await cli(['reduce', '--command', 'cat saved.txt; exit 1', '--exit-code', '1'], {
    input: noisyLog(900),
  });
  const [first, second] = [idIn(ran.stdout), idIn(reduced.stdout)];
  expect(ran.exitCode).toBe(1);
  expect(ran.stdout.replaceAll(first, second)).toBe(reduced.stdout);
  expect((await cli(['show', first, '--raw'])).stdout).toBe(noisyLog(900));
  expect(JSON.parse((await cli(['list', '--json'])).stdout).map(({ id }) => id)).toEqual([second, first]);
});

test('output that cannot be stored is shown whole', async () => {
  const { cli, write, home } = sandbox();
  write(`${home}/artifacts`, 'in the way');
  const { stdout, stderr } = await cli(['reduce'], { input: noisyLog(900) });
  expect(stdout).toBe(noisyLog(900));
  expect(stderr).toContain('could not be stored');
});
