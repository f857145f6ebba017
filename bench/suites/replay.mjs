// What `spillway replay` finds in real transcripts, and how it moves with the settings that matter most.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { PLUGIN } from '../../test/support/build-plugin.js';
import { measure, scratchFolder } from '../measure.mjs';

const THRESHOLDS = [
  { SPILLWAY_MIN_REDUCE_CHARS: '1000' },
  { SPILLWAY_MIN_REDUCE_CHARS: '4000' },
  { SPILLWAY_MAX_INLINE_CHARS: '8000' },
  { SPILLWAY_MAX_INLINE_CHARS: '4000' },
  { SPILLWAY_AUTO_LIMIT_READ_BY_DEFAULT: 'true' },
];
const POLICIES = [{}, { SPILLWAY_LONG_SESSIONS_SWEEP_EDITS: 'true' }, { SPILLWAY_LONG_SESSIONS_MAX_RISK: '0.12' }];

function replay(folder, mode, settings = {}) {
  const argv = [process.execPath, join(PLUGIN, 'dist/cli.cjs'), 'replay', folder, '--mode', mode, '--json'];
  const { stdout, cpuMs, peakMb } = measure({ argv, env: { SPILLWAY_HOME: scratchFolder(), ...settings } });
  return { ...JSON.parse(stdout), cpuMs, peakMb };
}

const nameOf = (settings) => Object.entries(settings)[0]?.join('=') ?? 'defaults';

function headline({ bill_usd, bill_saved_pct, result_tokens_saved_pct, fetch_back_pct, shortened }) {
  return { bill_usd, bill_saved_pct, result_tokens_saved_pct, fetch_back_pct, shortened };
}

export function run() {
  const root = process.env.SPILLWAY_BENCH_TRANSCRIPTS;
  if (!root) return console.log('Skipped: set SPILLWAY_BENCH_TRANSCRIPTS to a folder of Claude Code transcripts.');
  const projects = existsSync(join(root, 'projects')) ? join(root, 'projects') : root;
  const whole = replay(projects, 'spill');
  const { sessions, requests, cpuMs, peakMb } = whole;
  console.log(
    `${sessions} sessions, ${requests} requests: ${(cpuMs / 1000).toFixed(1)} s of CPU, ${Math.round(peakMb)} MB`,
  );
  const sources = readdirSync(projects).map((name) => [name, headline(replay(join(projects, name), 'spill'))]);
  console.table(Object.fromEntries([['all', headline(whole)], ...sources]));
  console.table(
    Object.fromEntries(THRESHOLDS.map((settings) => [nameOf(settings), headline(replay(projects, 'spill', settings))])),
  );
  for (const settings of POLICIES) {
    console.log(`--mode auto, ${nameOf(settings)}`);
    console.table(replay(projects, 'auto', settings).levers);
  }
}
