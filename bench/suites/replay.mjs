// What `spillway replay` finds in the recent sessions of real transcripts, against the project's targets.
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { PLUGIN } from '../../test/support/build-plugin.js';
import { measure, scratchFolder } from '../measure.mjs';

/** Older clients compact near 165,000 tokens by themselves, which leaves a sweep little to do. */
const FIRST_RECENT_CLIENT = '2.1.91';
const TARGETS = { defaultPct: 15, worstSessionPct: -3, autoPct: 25 };

export function isRecent(path) {
  const version = /"version":"([\d.]+)"/.exec(readFileSync(path, 'utf8'))?.[1] ?? '0';
  return version.localeCompare(FIRST_RECENT_CLIENT, 'en', { numeric: true }) >= 0;
}

/** A folder of links to some transcripts, grouped as they were. */
function linked(paths) {
  const folder = scratchFolder();
  for (const path of paths) {
    mkdirSync(join(folder, basename(dirname(path))), { recursive: true });
    symlinkSync(path, join(folder, basename(dirname(path)), basename(path)));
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

function replay(folder, settings = {}) {
  const argv = [process.execPath, join(PLUGIN, 'dist/cli.cjs'), 'replay', folder, '--json'];
  const { stdout, cpuMs, peakMb } = measure({ argv, env: { SPILLWAY_HOME: scratchFolder(), ...settings } });
  return { ...JSON.parse(stdout), cpuMs, peakMb };
}

const spread = (figures) => `${figures.bill_saved_pct} / ${figures.median_session_pct} / ${figures.worst_session_pct}`;

const row = (report) => ({
  bill: `$${Math.round(report.bill_usd)}`,
  saved: spread(report),
  harsh: spread(report.harsh),
  'against today’s client': report.todays_client && spread(report.todays_client),
  sweeps: report.sweeps,
  summaries: report.summaries,
});

const leverShares = ({ saved_usd_by_lever, bill_usd }) =>
  Object.fromEntries(
    Object.entries(saved_usd_by_lever).map(([lever, usd]) => [lever, Number(((100 * usd) / bill_usd).toFixed(1))]),
  );

const verdict = (name, value, target) => `${name}: ${value}%, target ${target}%: ${value >= target ? 'met' : 'MISSED'}`;

export function run() {
  const roots = process.env.SPILLWAY_BENCH_TRANSCRIPTS;
  if (!roots) return console.log('Skipped: set SPILLWAY_BENCH_TRANSCRIPTS to a folder of Claude Code transcripts.');
  const paths = roots
    .split(',')
    .flatMap((root) => readdirSync(root, { recursive: true }).map((name) => resolve(root, name)))
    .filter((path) => path.endsWith('.jsonl'));
  const recentPaths = paths.filter(isRecent);
  const recent = linked(recentPaths);
  const [plain, auto] = [replay(recent), replay(recent, { SPILLWAY_LONG_SESSIONS_MODE: 'auto' })];
  const { sessions, requests, cpuMs, peakMb, shortened, fetch_backs, swept_items, swept_fetch_back_pct } = plain;
  console.log(
    `${sessions} recent sessions, ${requests} requests: ${(cpuMs / 1000).toFixed(1)} s of CPU, ${Math.round(peakMb)} MB`,
  );
  console.log('% of the bill saved: pooled / median session / worst session');
  console.table({
    defaults: row(plain),
    auto: row(auto),
    'defaults, reads at 0.05': row(replay(recent, { SPILLWAY_HOME: homeWithCheapReads() })),
    ...Object.fromEntries(readdirSync(recent).map((name) => [`defaults, ${name}`, row(replay(join(recent, name)))])),
    'defaults, older clients': row(replay(linked(paths.filter((path) => !recentPaths.includes(path))))),
  });
  console.table({ defaults: leverShares(plain), auto: leverShares(auto) });
  console.log(
    `Fetched back: ${fetch_backs} of ${shortened} previews, and ${swept_fetch_back_pct}% of ${swept_items} swept items.`,
  );
  console.log(verdict('Defaults', plain.bill_saved_pct, TARGETS.defaultPct));
  console.log(verdict('Its worst session', plain.worst_session_pct, TARGETS.worstSessionPct));
  console.log(verdict('With auto', auto.bill_saved_pct, TARGETS.autoPct));
}
