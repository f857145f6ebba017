import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { notePruned } from '../../src/artifacts/artifact-file.ts';
import { artifactPath } from '../../src/store/layout.ts';
import { sandbox } from '../support/sandbox.js';
import { numberedLines, storeOutput } from '../support/stored-output.js';

const LOG = numberedLines(3000, (n) => `\u001b[32mstep\u001b[0m ${n} of the build, é\r`);

test('--raw prints all the stored text, and a range of it exactly', async () => {
  const box = sandbox();
  const { id } = storeOutput(box, `${LOG}no final newline`);
  expect((await box.cli(['show', id.slice(0, 4), '--raw'])).stdout).toBe(`${LOG}no final newline`);
  const { stdout } = await box.cli(['show', id, '--raw', '--lines', '400-460']);
  expect(stdout).toBe(`${LOG.split('\n').slice(399, 460).join('\n')}\n`);
});

test('a long output stops early, with the command that goes on', async () => {
  const box = sandbox();
  const { id } = storeOutput(box, LOG);
  const { stdout } = await box.cli(['show', id]);
  expect(stdout.length).toBeLessThan(20_500);
  const [, last, command] = /step (\d+) .*\r\n\[More: spillway (.*)\]\n$/.exec(stdout);
  const rest = JSON.parse((await box.cli([...command.split(' '), '--json'])).stdout);
  expect(rest.lines[0]).toEqual({ line: Number(last) + 1, text: `step ${Number(last) + 1} of the build, é\r` });
});

test('pruned, unknown and escaping ids each get their own final answer', async () => {
  const box = sandbox();
  const { id } = storeOutput(box, 'kept');
  notePruned(box.home, ['gone0000'], Date.now());
  box.write(join(box.root, 'outside.txt'), 'private');
  symlinkSync(artifactPath(box.home, id), artifactPath(box.home, 'link0000'));
  for (const [asked, answer] of [
    ['gone0000', 'was pruned'],
    ['none0000', 'There is no artifact'],
    ['../../outside.txt', 'is not an artifact id'],
    ['link0000', 'is a link'],
  ]) {
    expect(await box.cli(['show', asked])).toMatchObject({
      exitCode: 1,
      stdout: '',
      stderr: expect.stringContaining(answer),
    });
  }
});
