// The command hooks' wall time, as a multiple of the first release's, from alternating runs.
import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/build-bundles.mjs';
import { PLUGIN } from '../../test/support/build-plugin.js';
import { claudeCode } from '../../test/support/claude-code.js';
import { measure, median, scratchFolder } from '../measure.mjs';

const RELEASE = '54fcd3c';
const PAIRS = 21;
const TARGET = 1.1;

export function run() {
  const [project, released] = [scratchFolder(), scratchFolder()];
  execSync(`git archive ${RELEASE} hooks | tar -x -C '${released}'`, { cwd: ROOT });
  const sides = [join(released, 'hooks'), PLUGIN].map((plugin) => ({
    argv: [process.execPath, join(plugin, 'dist/hook.cjs'), 'claude-code'],
    env: { SPILLWAY_HOME: scratchFolder() },
    cwd: project,
  }));
  const { payload, bash, prompt } = claudeCode({ project });
  const log = readFileSync(join(ROOT, 'bench/corpus/pytest-v-fail/output.txt'), 'utf8').slice(-27_000);
  const calls = {
    'pass a call (before)': payload('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'npm test' } }),
    'pass a call (after)': bash('npm test', 'ok'),
    'spill 27 KB': bash('pytest -v', log),
    'a prompt': prompt('Add refunds to the checkout'),
  };
  const rows = Object.entries(calls).map(([name, call]) => {
    const ratios = Array.from({ length: PAIRS }, (_, pair) => {
      const input = JSON.stringify({ ...call, session_id: `${name} ${pair}` });
      const [before, now] = sides.map((side) => measure({ ...side, input }).wallMs);
      return now / before;
    });
    return [name, { ratio: Number(median(ratios).toFixed(2)), target: TARGET }];
  });
  console.table(Object.fromEntries(rows));
}
