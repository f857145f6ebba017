// Long recorded sessions, played through the real client with and without the plugin, and priced by the rig's cache.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from '../../scripts/build-bundles.mjs';
import { play } from '../../test/hosts/claude-code/play.js';
import { scratchFolder } from '../measure.mjs';
import { isRecent } from './replay.mjs';

const TARGET_PCT = 12;
const LONG_REQUESTS = 120;
/** A session takes a minute or two, so one in this many is played, in the order of their paths. */
const ONE_IN = Number(process.env.SPILLWAY_BENCH_ONE_IN ?? 5);
const READ_PRICE = 0.05;

async function scenarioOf(transcript) {
  const path = join(scratchFolder(), 'scenario.json');
  const tool = join(ROOT, 'test/hosts/claude-code/rig/from-transcript.mjs');
  await execa(process.execPath, [tool, transcript, path]);
  const scenario = JSON.parse(readFileSync(path, 'utf8'));
  return { ...scenario, billing: { ...scenario.billing, prices: { read: READ_PRICE } }, timeoutMs: 1_800_000 };
}

async function billed(scenario) {
  const { bill, requests, stepsLeft, events, root } = await play(scenario, scratchFolder());
  const { stdout } = await execa('grep', ['-rh', '"op":"thinking"', join(root, 'home/.spillway/ledger')], {
    reject: false,
  });
  rmSync(root, { recursive: true, force: true });
  if (stepsLeft > 0) throw new Error(`${stepsLeft} steps were not played: ${JSON.stringify(events.at(-1))}`);
  const refused = requests.filter(({ lane }) => lane === 'rejected').length;
  return {
    cost: bill.cost,
    refused,
    sweeps: stdout.split('\n').filter(Boolean).length,
    pings: bill.lanes.fork?.requests ?? 0,
  };
}

const savedPct = (bare, ours) => Number((100 * (1 - ours / bare)).toFixed(1));

export async function run() {
  const folder = process.env.SPILLWAY_BENCH_TRANSCRIPTS;
  if (!folder) return console.log('Skipped: set SPILLWAY_BENCH_TRANSCRIPTS to a folder of Claude Code transcripts.');
  const replies = (path) => new Set(readFileSync(path, 'utf8').match(/"id":"msg_\w+/g)).size;
  const paths = folder
    .split(',')
    .flatMap((root) => readdirSync(root, { recursive: true }).map((name) => join(root, name)))
    .filter((name) => name.endsWith('.jsonl') && !basename(name).startsWith('agent-'))
    .filter((path) => isRecent(path) && replies(path) >= LONG_REQUESTS)
    .sort()
    .filter((_path, at) => at % ONE_IN === 0);
  const total = { bare: 0, ours: 0, refused: 0 };
  for (const path of paths) {
    const scenario = await scenarioOf(path);
    const [bare, ours] = await Promise.all([billed({ ...scenario, pluginDir: [] }), billed(scenario)]);
    Object.assign(total, {
      bare: total.bare + bare.cost,
      ours: total.ours + ours.cost,
      refused: total.refused + ours.refused,
    });
    console.log(
      `${basename(path).slice(0, 8)}: ${scenario.steps.length} requests, ${savedPct(bare.cost, ours.cost)}% saved, ` +
        `${ours.sweeps} sweeps, ${ours.pings} pings, ${ours.refused} refused (${bare.refused} with no plugin)`,
    );
  }
  const saved = savedPct(total.bare, total.ours);
  const verdict = saved >= TARGET_PCT && total.refused === 0 ? 'met' : 'MISSED';
  console.log(`${paths.length} sessions: ${saved}% saved, ${total.refused} refused; target ${TARGET_PCT}%: ${verdict}`);
}
