// What one tool call costs: CPU time as a multiple of `node -e 0`, beside tokenjuice.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/build-bundles.mjs';
import { PLUGIN } from '../../test/support/build-plugin.js';
import { claudeCode } from '../../test/support/claude-code.js';
import { againstBareNode, scratchFolder } from '../measure.mjs';

const TOKENJUICE = join(ROOT, 'node_modules/.bin/tokenjuice');
const LOGS = ['pytest-v-fail', 'go-test-v-fail', 'npm-install-http'];
/** An answer is shortened only when it is more than the host would send. */
const HUGE = ['pytest-v-fail', 'grep-rn-many', 'nginx-log-rare-502'];

function sample(name, chars) {
  const folder = join(ROOT, 'bench/corpus', name);
  const output = readFileSync(join(folder, 'output.txt'), 'utf8');
  const { command } = JSON.parse(readFileSync(join(folder, 'case.json'), 'utf8'));
  return { command, text: output.repeat(Math.ceil(chars / output.length)).slice(-chars) };
}

export function run() {
  const project = scratchFolder();
  const host = claudeCode({ project });
  const rows = {};
  // One home throughout: from the first session on, hooks keep their compiled code there.
  const env = { SPILLWAY_HOME: join(scratchFolder(), 'home') };
  const hook = (label, payload, pairs, mustSpill = false) => {
    const argv = [process.execPath, join(PLUGIN, 'dist/hook.cjs'), 'claude-code'];
    const job = (pair) => ({
      argv,
      input: JSON.stringify({ ...payload, session_id: `${label} ${pair}` }),
      cwd: project,
      env,
    });
    const { stdout, ...figures } = againstBareNode(job, pairs);
    if (stdout.includes('[spillway ') !== mustSpill)
      throw new Error(`${label}: the hook answered ${stdout.slice(0, 200)}`);
    rows[label] = figures;
  };
  const peer = (label, args, input) => {
    const { ratio, peakMb } = againstBareNode(
      { argv: [process.execPath, TOKENJUICE, ...args], input, cwd: project },
      7,
    );
    rows[`tokenjuice: ${label}`] = { ratio, peakMb };
  };
  const before = (command) => host.payload('PreToolUse', { tool_name: 'Bash', tool_input: { command } });

  hook('pass a call, with no home and so no compiled code', host.bash('npm test', 'ok'), 25);
  hook('start a session', host.payload('SessionStart', { source: 'startup' }), 9);
  hook('pass a call (before)', before('npm test'), 25);
  hook('pass a call (after)', host.bash('npm test', 'ok'), 25);
  for (const name of LOGS) {
    const { command, text } = sample(name, 30_000);
    hook(`spill 30 KB: ${name}`, host.bash(command, text), 15, true);
  }
  for (const [name, megabytes] of [...HUGE.map((each) => [each, 10]), [LOGS[0], 20]]) {
    const { command, text } = sample(name, megabytes * 1e6);
    const persistedOutputPath = join(scratchFolder(), 'output.txt');
    writeFileSync(persistedOutputPath, text);
    hook(`spill ${megabytes} MB: ${name}`, host.bash(command, text.slice(0, 30_000), { persistedOutputPath }), 5, true);
  }
  peer('its hook', ['claude-code-pre-tool-use'], JSON.stringify(before('npm test')));
  peer('reduce 30 KB', ['reduce'], sample(LOGS[0], 30_000).text);
  console.table(rows);
}
