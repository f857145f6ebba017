// `spillway usage` beside ccusage on real transcripts and on ten times as much, then the status line.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../../scripts/build-bundles.mjs';
import { PLUGIN } from '../../test/support/build-plugin.js';
import { againstBareNode, measure, median, scratchFolder } from '../measure.mjs';

const SPILLWAY = [process.execPath, join(PLUGIN, 'dist/cli.cjs')];
// Installed here and not by `npm ci`, as no test needs its native binary.
const PEER_FOLDER = join(ROOT, '.cache/ccusage');
const CCUSAGE = [process.execPath, join(PEER_FOLDER, 'node_modules/ccusage/src/cli.js'), 'claude'];
const DAILY = ['daily', '--json', '--timezone', 'UTC'];
const COUNTERS = ['inputTokens', 'outputTokens', 'cacheCreationTokens', 'cacheReadTokens'];

/** Copies with ids of their own, so that none is dropped as a duplicate. */
function multiplied(source, times) {
  const folder = scratchFolder();
  const names = readdirSync(join(source, 'projects'), { recursive: true }).filter((name) => name.endsWith('.jsonl'));
  for (const name of names) {
    const text = readFileSync(join(source, 'projects', name), 'latin1');
    for (let copy = 0; copy < times; copy++) {
      const path = join(folder, 'projects', `${copy}-${name}`);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text.replace(/"msg_|"req_|"toolu_|"sessionId":"/g, `$&${copy}`), 'latin1');
    }
  }
  return folder;
}

function agreement(ours, theirs) {
  const counts = ({ daily, totals }) =>
    [...daily, totals].map((row) => [row.date, ...COUNTERS.map((name) => row[name])]);
  const costGap = (100 * Math.abs(ours.totals.totalCost - theirs.totals.totalCost)) / theirs.totals.totalCost;
  const isEqual = JSON.stringify(counts(ours)) === JSON.stringify(counts(theirs));
  if (!isEqual || !(costGap <= 1)) process.exitCode = 1;
  return `tokens ${isEqual ? 'equal' : 'DIFFER from'} ccusage's on each of ${theirs.daily.length} days; cost differs by ${costGap.toFixed(4)}%`;
}

function compare(label, transcripts, roundCount) {
  const rounds = Array.from({ length: roundCount }, () => {
    const env = { CLAUDE_CONFIG_DIR: transcripts, SPILLWAY_HOME: scratchFolder() };
    const ours = { argv: [...SPILLWAY, 'usage', ...DAILY], env };
    const ccusage = measure({ argv: [...CCUSAGE, ...DAILY, '--offline'], env });
    return { ccusage, 'first scan': measure(ours), 'repeat scan': measure(ours) };
  });
  const [first] = rounds;
  const ratio = (name, field) => median(rounds.map((round) => round[name][field] / round.ccusage[field])).toFixed(2);
  console.log(`${label}, medians of ${roundCount} rounds:`);
  for (const name of Object.keys(first)) {
    const peakMb = Math.round(Math.max(...rounds.map((round) => round[name].peakMb)));
    const wallMs = Math.round(median(rounds.map((round) => round[name].wallMs)));
    console.log(
      `  ${name}: ${wallMs} ms; ${ratio(name, 'wallMs')}× in time, ${ratio(name, 'cpuMs')}× in CPU; ${peakMb} MB`,
    );
    if (name !== 'ccusage')
      console.log(`    ${agreement(JSON.parse(first[name].stdout), JSON.parse(first.ccusage.stdout))}`);
  }
}

function statusLine(transcripts) {
  const env = { CLAUDE_CONFIG_DIR: transcripts, SPILLWAY_HOME: scratchFolder() };
  const rate_limits = { five_hour: { used_percentage: 40, resets_at: Math.round(Date.now() / 1000) + 3600 } };
  const payloads = { 'from transcripts': {}, "with the host's figures": { rate_limits } };
  for (const [label, payload] of Object.entries(payloads)) {
    const input = JSON.stringify({ session_id: 'bench', ...payload });
    const { ratio } = againstBareNode({ argv: [...SPILLWAY, 'statusline'], env, input }, 9);
    console.log(`status line ${label}: ${ratio}× \`node -e 0\``);
  }
}

/** `home` is laid out as a user's home is. A host that keeps SQLite needs a Node that can read it. */
function otherHosts(home) {
  for (const host of ['codex', 'gemini', 'opencode', 'openclaw', 'pi', 'copilot']) {
    const env = { HOME: home, SPILLWAY_HOME: scratchFolder() };
    const report = ([program, ...args]) => JSON.parse(execFileSync(program, args, { env }));
    const theirs = report([...CCUSAGE.with(-1, host), ...DAILY, '--offline']);
    theirs.totals.totalCost ??= theirs.totals.costUSD;
    if (theirs.daily.length > 0)
      console.log(`${host}: ${agreement(report([...SPILLWAY, 'usage', ...DAILY, '--host', host]), theirs)}`);
  }
}

export function run() {
  const transcripts = process.env.SPILLWAY_BENCH_TRANSCRIPTS;
  if (!transcripts) {
    console.log('Skipped: set SPILLWAY_BENCH_TRANSCRIPTS to a folder that holds Claude Code’s projects/.');
    return;
  }
  execFileSync('npm', ['install', '--no-save', '--silent', '--prefix', PEER_FOLDER, 'ccusage@20.0.24']);
  if (process.env.SPILLWAY_BENCH_HOSTS_HOME) otherHosts(process.env.SPILLWAY_BENCH_HOSTS_HOME);
  compare('The transcripts', transcripts, 7);
  const larger = multiplied(transcripts, 10);
  compare('Ten times as much', larger, 3);
  rmSync(larger, { recursive: true });
  statusLine(transcripts);
}
