// Whether a full store and a year's ledger slow anything down: CPU time as a multiple of `node -e 0`.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sessionScript } from '../../test/analytics/savings/session-script.js';
import { PLUGIN } from '../../test/support/build-plugin.js';
import { claudeCode, noisyLog } from '../../test/support/claude-code.js';
import { againstBareNode, measure } from '../measure.mjs';
import { fillerCases, storeOf } from '../probe-store.mjs';

const DAY_MS = 86_400_000;
const ROWS_PER_DAY = 500;
const SESSIONS_PER_DAY = 10;
const ARTIFACTS_PER_SESSION = 20;
/** Claude Code deletes older transcripts. */
const TRANSCRIPT_DAYS = 30;
const OPS = ['spill', 'rewrite', 'spill', 'rewrite', 'rewrite', 'fetch-back', 'recall'];

const sessionId = (number) => `${String(number).padStart(8, '0')}-d9cb-469f-a165-70867728950e`;

function writeYearOfLedger({ runtime: { home }, cwd }) {
  mkdirSync(join(home, 'ledger'));
  const transcriptOf = (session) => join(cwd, `${session}.jsonl`);
  for (let age = 0; age < 365; age++) {
    const at = Date.now() - age * DAY_MS;
    const sessions = Array.from({ length: SESSIONS_PER_DAY }, (_, nth) => sessionId(age * SESSIONS_PER_DAY + nth));
    const rows = Array.from({ length: ROWS_PER_DAY }, (_, nth) => {
      const session = sessions[nth % SESSIONS_PER_DAY];
      const origin = { host: 'claude-code', session, project: `project-${nth % 5}`, model: 'claude-opus-4-7' };
      const entry = {
        op: OPS[nth % OPS.length],
        callId: `call-${nth}`,
        rule: `rule-${nth % 31}`,
        artifact: 'k3v9x2ab',
      };
      const sizes = { baseline: entry.op === 'spill' ? 4000 + nth : 0, returned: 300 };
      return JSON.stringify({ version: 1, at, ...origin, transcript: transcriptOf(session), ...entry, ...sizes });
    });
    writeFileSync(join(home, 'ledger', `${new Date(at).toISOString().slice(0, 10)}.jsonl`), `${rows.join('\n')}\n`);
    for (const session of age < TRANSCRIPT_DAYS ? sessions : []) {
      writeFileSync(transcriptOf(session), sessionScript(session).work(100).text());
    }
  }
}

function hookJob({ env, cwd }, output) {
  const payload = claudeCode({ project: cwd }, sessionId(0)).bash('npm test', output);
  const argv = [process.execPath, join(PLUGIN, 'dist/hook.cjs'), 'claude-code'];
  return { argv, input: JSON.stringify(payload), env, cwd };
}

function ratio(job, expected, pairs) {
  const figures = againstBareNode(job, pairs);
  if (!expected.test(figures.stdout)) throw new Error(`Expected ${expected}, not ${figures.stdout.slice(0, 200)}`);
  return figures.ratio;
}

function hookRatios(store) {
  return {
    'hook: pass': ratio(hookJob(store, 'ok'), /^$/, 15),
    'hook: spill': ratio((pair) => hookJob(store, noisyLog(500, pair)), /\[spillway /, 15),
  };
}

function fullStore(artifacts) {
  const store = storeOf(fillerCases(artifacts), (at) => sessionId(Math.floor(at / ARTIFACTS_PER_SESSION)));
  writeYearOfLedger(store);
  const { env, cwd } = store;
  const cli = (...args) => ({ argv: [process.execPath, join(PLUGIN, 'dist/cli.cjs'), ...args], env, cwd });
  const [stats, verify, search] = [cli('stats'), cli('stats', '--verify'), cli('search', 'job_100000')].map(
    (job) => `${(measure(job).cpuMs / 1000).toFixed(1)} s`,
  );
  console.log(
    `${artifacts} artifacts, CPU of the first run: stats ${stats}, stats --verify ${verify}, search ${search}`,
  );
  // In use, the ledger has grown since the last report.
  const afterSpill = (job) => (pair) => {
    measure(hookJob(store, noisyLog(600, pair)));
    return job;
  };
  return {
    ...hookRatios(store),
    stats: ratio(afterSpill(cli('stats')), /^Saved /, 7),
    'stats --by session': ratio(afterSpill(cli('stats', '--by', 'session')), /^session /, 3),
    list: ratio(afterSpill(cli('list')), /^id /, 7),
    search: ratio(afterSpill(cli('search', 'job_100000')), /job_100000 finished/, 7),
  };
}

export function run() {
  console.table({ empty: hookRatios(storeOf([])), '2,000': fullStore(2000), '20,000': fullStore(20_000) });
}
