// What `spillway replay` finds in real transcripts, against today's client and the project's targets.
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { PLUGIN } from '../../test/support/build-plugin.js';
import { measure, scratchFolder } from '../measure.mjs';

/** Older clients compact near 165,000 tokens by themselves, and cannot load tools on demand. */
const FIRST_RECENT_CLIENT = '2.1.91';
const MIN_REQUESTS = 5;
const TARGETS = { pooled: 4, median: 5, shortCache: 18, auto: 13, autoShortCache: 28, repeatCpuSeconds: 2 };

export function isRecent(path) {
  const version = /"version":"([\d.]+)"/.exec(readFileSync(path, 'utf8'))?.[1] ?? '0';
  return version.localeCompare(FIRST_RECENT_CLIENT, 'en', { numeric: true }) >= 0;
}

const requestsIn = (path) => new Set(readFileSync(path, 'utf8').match(/"id":"msg_\w+/g)).size;

/** A configuration folder with links to some transcripts, grouped as they were. */
function linked(paths) {
  const folder = scratchFolder();
  for (const path of paths) {
    const project = join(folder, 'projects', basename(dirname(path)));
    mkdirSync(project, { recursive: true });
    symlinkSync(path, join(project, basename(path)));
  }
  return folder;
}

/** A home in which every model reads its cache at the price that Claude Code's default model does. */
function homeWithCheapReads() {
  const home = scratchFolder();
  const { models } = JSON.parse(readFileSync(new URL('../../src/cost/prices.json', import.meta.url), 'utf8'));
  const cheap = Object.entries(models).map(([name, { input, output }]) => [
    name,
    { input, output, cacheRead: input / 20 },
  ]);
  writeFileSync(join(home, 'prices.json'), JSON.stringify({ models: Object.fromEntries(cheap) }));
  return home;
}

function spillway(args, folder, home) {
  const argv = [process.execPath, join(PLUGIN, 'dist/cli.cjs'), ...args, '--json'];
  const { stdout, cpuMs } = measure({ argv, env: { SPILLWAY_HOME: home, CLAUDE_CONFIG_DIR: folder } });
  return { ...JSON.parse(stdout), cpuMs };
}

const spread = (figures) => `${figures.bill_saved_pct} / ${figures.median_session_pct} / ${figures.worst_session_pct}`;

const row = (report) => ({
  sessions: report.sessions,
  bill: `$${Math.round(report.bill_usd)}`,
  default: spread(report),
  auto: spread(report.auto),
  'client at 200k': spread(report.client_setting),
});

const leverShares = ({ saved_usd_by_lever, bill_usd }) =>
  Object.fromEntries(
    Object.entries(saved_usd_by_lever).map(([lever, usd]) => [lever, Number(((100 * usd) / bill_usd).toFixed(1))]),
  );

const verdict = (name, value, target) =>
  console.log(`${name}: ${value}%, target ${target}%: ${value >= target ? 'met' : 'MISSED'}`);

/** Half of the transcripts come to about 4,000 requests. */
function timeRepeatRuns(paths) {
  const [folder, home] = [linked(paths.filter((_path, at) => at % 2 === 0)), scratchFolder()];
  const bare = measure({ argv: [process.execPath, '-e', '0'] }).cpuMs;
  for (const command of ['advise', 'report']) {
    const [first, again] = [1, 2].map(() => spillway([command], folder, home));
    const [seconds, target] = [(again.cpuMs / 1000).toFixed(1), TARGETS.repeatCpuSeconds];
    if (first.requests) console.log(`Of ${first.requests} requests:`);
    console.log(
      `${command}: ${(first.cpuMs / 1000).toFixed(1)} s of CPU, then ${seconds} s (${Math.round(again.cpuMs / bare)}× a bare Node), target ${target} s: ${seconds < target ? 'met' : 'MISSED'}`,
    );
  }
}

export function run() {
  const roots = process.env.SPILLWAY_BENCH_TRANSCRIPTS;
  if (!roots) return console.log('Skipped: set SPILLWAY_BENCH_TRANSCRIPTS to a folder of Claude Code transcripts.');
  const paths = roots
    .split(',')
    .flatMap((root) => readdirSync(root, { recursive: true }).map((name) => resolve(root, name)))
    .filter((path) => path.endsWith('.jsonl'));
  const chosen = paths.filter(
    (path) => isRecent(path) && !basename(path).startsWith('agent-') && requestsIn(path) >= MIN_REQUESTS,
  );
  const [recent, others] = [linked(chosen), linked(paths.filter((path) => !chosen.includes(path)))];
  const onBothCaches = (folder, home) =>
    ['1h', '5m'].map((cache) => spillway(['replay', '--cache', cache], folder, home));
  const [hour, short] = onBothCaches(recent, homeWithCheapReads());
  const sets = {
    'recent, reads at 0.05': [hour, short],
    'recent, own prices': onBothCaches(recent, scratchFolder()),
    'the others, reads at 0.05': onBothCaches(others, homeWithCheapReads()),
  };
  const rows = Object.entries(sets).flatMap(([name, [long, brief]]) => [
    [`${name}, 1 hour`, row(long)],
    [`${name}, 5 minutes`, row(brief)],
  ]);
  console.log('% of the bill saved: pooled / median session / worst session');
  console.table(Object.fromEntries(rows));
  console.table({ '1 hour': leverShares(hour), '5 minutes': leverShares(short) });
  console.log(`${hour.requests} requests. Fetched back: ${hour.fetch_backs} of ${hour.shortened} previews.`);
  console.log(
    `With re-reading doubled, auto: ${spread(spillway(['replay', '--cache', '1h', '--mode', 'auto'], recent, homeWithCheapReads()).harsh)}`,
  );
  verdict('The default', hour.bill_saved_pct, TARGETS.pooled);
  verdict('Its median session', hour.median_session_pct, TARGETS.median);
  verdict('On the 5-minute cache', short.bill_saved_pct, TARGETS.shortCache);
  verdict('auto', hour.auto.bill_saved_pct, TARGETS.auto);
  verdict('On the 5-minute cache', short.auto.bill_saved_pct, TARGETS.autoShortCache);
  timeRepeatRuns(chosen);
}
