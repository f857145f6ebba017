import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { PLUGIN } from '../../support/build-plugin.js';
import { claudeCode, noisyLog } from '../../support/claude-code.js';
import { sandbox } from '../../support/sandbox.js';

// Each case mounts a small file system on the scratch home, in a mount namespace of its own.
test.each([
  ['full', 'size=64k', 'cat /dev/zero > "$SPILLWAY_HOME/filler" 2>/dev/null', 'the disk is full'],
  ['read-only', 'ro', ':', 'it is read-only'],
])('on a %s disk the model gets the original, and doctor says why', async (_kind, options, prepare, cause) => {
  const box = sandbox();
  mkdirSync(box.home);
  const host = claudeCode(box);
  const payloads = [host.bash('make', noisyLog(500)), host.prompt('show the error')];
  const hooks = payloads.map((payload, at) => {
    const file = box.write(join(box.root, `${at}.json`), JSON.stringify(payload));
    return `node "$0/dist/hook.cjs" claude-code < '${file}'; echo "status $?"`;
  });
  const script = [
    `mount -t tmpfs -o ${options} none "$SPILLWAY_HOME" || exit`,
    prepare,
    ...hooks,
    'node "$0/dist/cli.cjs" doctor',
  ];
  const { stdout } = await execa('unshare', ['-rm', 'sh', '-c', script.join('\n'), PLUGIN], {
    cwd: box.project,
    env: box.env,
    extendEnv: false,
    reject: false,
  });
  // A hook may tell the user of the fault, and gives the model nothing.
  expect(stdout).toMatch(/^(?:(?:\{"systemMessage":"[^"]*"\})?status 0\n){2}/);
  expect(stdout).toContain(cause);
});
