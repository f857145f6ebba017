import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { PLUGIN } from '../support/build-plugin.js';
import { claudeCode, noisyLog } from '../support/claude-code.js';
import { sandbox } from '../support/sandbox.js';

const ROUNDS = 5;

function commandLineOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'latin1');
  } catch {
    return '';
  }
}

test.runIf(process.platform === 'linux')('no process of ours outlives a session', async () => {
  const box = sandbox();
  // A copy of the plugin, so that its path tells our processes from those of other tests.
  const plugin = join(box.root, 'plugin');
  cpSync(PLUGIN, plugin, { recursive: true });
  const hook = (input) =>
    execa(process.execPath, [join(plugin, 'dist/hook.cjs'), 'claude-code'], {
      input: JSON.stringify(input),
      env: box.env,
      extendEnv: false,
    });
  const { payload, prompt, bash } = claudeCode(box);
  const turn = [
    prompt('show the error'),
    payload('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'ls -R' }, spillway_mod: true }),
    bash('make', noisyLog(500)),
    payload('Stop', { last_assistant_message: 'Done.' }),
  ];
  const rounds = [[payload('SessionStart')], ...Array(ROUNDS).fill(turn), [payload('SessionEnd')]];
  for (const round of rounds) {
    const hooks = await Promise.all(round.map(hook));
    expect(hooks.map(({ exitCode }) => exitCode)).toEqual(round.map(() => 0));
  }
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  expect(pids.filter((pid) => commandLineOf(pid).includes(plugin))).toEqual([]);
});
