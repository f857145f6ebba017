// A year of 200 people's exports, added up. Each works 250 days, in 4 sessions of 50 requests, one of them with a subagent.
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { ROOT } from '../../scripts/build-bundles.mjs';
import { PLUGIN } from '../../test/support/build-plugin.js';
import { measure, scratchFolder } from '../measure.mjs';

const [PEOPLE, DAYS, SESSIONS, REQUESTS] = [Number(process.env.SPILLWAY_BENCH_PEOPLE ?? 200), 250, 4, 50];
const START = Date.UTC(2026, 0, 1, 8);

function yearOf(person) {
  return Array.from({ length: DAYS * SESSIONS * REQUESTS }, (_, n) => {
    const [session, place] = [Math.floor(n / REQUESTS), n % REQUESTS];
    const [day, turn] = [Math.floor((1.46 * (session - (session % SESSIONS))) / SESSIONS), session % SESSIONS];
    const at = START + day * 86_400_000 + turn * 7_200_000 + place * 61_003 + person * 997;
    const sidechain = turn === 0 && place % 3 === 0;
    return {
      id: `msg_${person}_${n}`,
      requestId: 'req',
      at,
      host: 'claude-code',
      session: `${person}-${session}`,
      model: sidechain ? 'claude-haiku-5-5' : 'claude-opus-5-6',
      sidechain,
      input: 3,
      output: 100 + (n % 700),
      cacheRead: 30_000 + 2003 * place,
      cacheWrite5m: 0,
      cacheWrite1h: 500 + (n % 3001),
    };
  });
}

export async function run() {
  const [team, outfile] = [scratchFolder(), join(scratchFolder(), 'export.mjs')];
  const contents = "export * from './src/analytics/team/export-file.ts'; export * from './src/cost/prices.ts';";
  buildSync({
    stdin: { contents, resolveDir: ROOT },
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    mainFields: ['module', 'main'],
  });
  const { exportText, loadPrices } = await import(outfile);
  const files = Array.from({ length: PEOPLE }, (_, person) => {
    const [path, requests] = [join(team, `${person}.json`), yearOf(person)];
    const savedUsd = new Map(requests.map(({ session }) => [session, 0.0731]));
    writeFileSync(
      path,
      exportText(requests, { name: `Person ${person}`, now: START, prices: loadPrices(team), savedUsd }),
    );
    return path;
  });
  const parse = 'for (const path of process.argv.slice(1)) JSON.parse(fs.readFileSync(path, "utf8"))';
  const floor = measure({ argv: [process.execPath, '-e', parse, ...files] }).cpuMs;
  const megabytes = Math.round(files.reduce((sum, path) => sum + statSync(path).size, 0) / 1e6);
  console.log(
    `${PEOPLE} people, ${PEOPLE * DAYS * SESSIONS * REQUESTS} requests, ${megabytes} MB; parsing alone takes ${Math.round(floor)} ms of CPU`,
  );
  for (const command of ['usage person', 'usage monthly', 'usage session', 'usage blocks', 'report']) {
    const argv = [process.execPath, join(PLUGIN, 'dist/cli.cjs'), ...command.split(' '), '--include', team];
    const { cpuMs, peakMb, stdout } = measure({ argv, env: { SPILLWAY_HOME: scratchFolder() } });
    if (stdout.includes('Skipped')) throw new Error(stdout);
    console.log(
      `${command}: ${Math.round(cpuMs)} ms of CPU, ${(cpuMs / floor).toFixed(1)}× parsing; ${Math.round(peakMb)} MB`,
    );
  }
  rmSync(team, { recursive: true });
}
