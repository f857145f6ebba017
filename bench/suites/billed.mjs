// Long recorded sessions, played through the real client with no plugin, with ours and in the mode auto,
// and priced by the rig's cache.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from '../../scripts/build-bundles.mjs';
import { play } from '../../test/hosts/claude-code/play.js';
import { DEFAULTS } from '../../test/hosts/claude-code/rig/billing.mjs';
import { scratchFolder } from '../measure.mjs';
import { isRecent } from './replay.mjs';

const AUTO_TARGET_PCT = 15;
const LONG_REQUESTS = 120;
/** A session takes a minute or two, so one in this many is played, in the order of their paths. */
const ONE_IN = Number(process.env.SPILLWAY_BENCH_ONE_IN ?? 5);
const READ_PRICE = 0.05;
/** Well short of the threshold, which one large result can cross. */
const SUMMARY_FROM_TOKENS = 160_000;
const SUMMARY_TOKENS = 8000;
const SUMMARY = 'Summary line.\n'.repeat((SUMMARY_TOKENS * DEFAULTS.proseCharsPerToken) / 14);

async function scenarioOf(transcript) {
  const path = join(scratchFolder(), 'scenario.json');
  const tool = join(ROOT, 'test/hosts/claude-code/rig/from-transcript.mjs');
  await execa(process.execPath, [tool, transcript, path]);
  const scenario = JSON.parse(readFileSync(path, 'utf8'));
  return { ...scenario, summary: SUMMARY, billing: { ...scenario.billing, prices: { read: READ_PRICE } } };
}

async function billed(scenario) {
  const { bill, requests, stepsLeft, events, root } = await play(scenario, scratchFolder());
  rmSync(root, { recursive: true, force: true });
  if (stepsLeft > 0) throw new Error(`${stepsLeft} steps were not played: ${JSON.stringify(events.at(-1))}`);
  const count = (wanted) => requests.filter(({ lane }) => lane === wanted).length;
  const contexts = requests.map(({ billed: { usage } = {} }) =>
    usage ? usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens : 0,
  );
  const largestContext = Math.max(...contexts);
  return { cost: bill.cost, refused: count('rejected'), summaries: count('compact'), largestContext };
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
  const total = { bare: 0, usual: 0, auto: 0 };
  for (const path of paths) {
    const scenario = await scenarioOf(path);
    const [bare, auto] = await Promise.all([
      billed({ ...scenario, pluginDir: [] }),
      billed({ ...scenario, env: { ...scenario.env, SPILLWAY_LONG_SESSIONS_MODE: 'auto' } }),
    ]);
    // The two modes differ in nothing else, so a session that never grew to the threshold is not played again.
    const usual = auto.largestContext < SUMMARY_FROM_TOKENS ? auto : await billed(scenario);
    for (const [name, { cost }] of Object.entries({ bare, usual, auto })) total[name] += cost;
    console.log(
      `${basename(path).slice(0, 8)}: ${scenario.steps.length} requests costing ${Math.round(bare.cost)} input tokens; ` +
        `defaults save ${savedPct(bare.cost, usual.cost)}%, auto ${savedPct(bare.cost, auto.cost)}%; ` +
        `with no plugin and in auto, ${bare.summaries} and ${auto.summaries} summaries, ${bare.refused} and ${auto.refused} refused`,
    );
  }
  const saved = savedPct(total.bare, total.auto);
  console.log(
    `${paths.length} sessions: defaults save ${savedPct(total.bare, total.usual)}%, auto ${saved}%; ` +
      `target ${AUTO_TARGET_PCT}% for auto: ${saved >= AUTO_TARGET_PCT ? 'met' : 'MISSED'}`,
  );
}
