import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { PLUGIN } from '../support/build-plugin.js';

test('the checks that macOS and Windows run pass here', async () => {
  const script = fileURLToPath(new URL('smoke.mjs', import.meta.url));
  const { stdout, exitCode } = await execa(process.execPath, [script, PLUGIN], { reject: false });
  expect([stdout, exitCode]).toEqual([expect.not.stringContaining('FAIL'), 0]);
});
