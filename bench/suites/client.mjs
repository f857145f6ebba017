// What the user waits for in the real client, with and without the plugin, and the memory of the mod's child.
import { spawn } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { ROOT } from '../../scripts/build-bundles.mjs';
import { play } from '../../test/hosts/claude-code/play.js';
import { PLUGIN } from '../../test/support/build-plugin.js';
import { claudeCode } from '../../test/support/claude-code.js';
import { median, scratchFolder } from '../measure.mjs';

const ROUNDS = Number(process.env.ROUNDS ?? 9);
const CALLS = 30;
const WARM_UP_CALLS = 5;
const CHILD_CALLS = 5000;
const LOG = readFileSync(join(ROOT, 'bench/corpus/pytest-v-fail/output.txt'), 'utf8').slice(-27_000);
const NUMBERS = Array.from({ length: CALLS }, (_, at) => at);
/** Played in this order in one session, so that the logs lengthen no request of the others. */
const KINDS = [
  { name: 'echo hi', command: () => 'echo hi', target: 1.3 },
  { name: 'cat of a small file', command: () => 'cat notes.txt', target: 1.3 },
  { name: 'a 27 KB log, shortened', command: (at) => `./pytest ${at}`, target: 1.5, isShortened: true },
];

/** For each kind of call, the median time from one request to the next, and the mean CPU time. */
async function waits(pluginDir) {
  const scenario = {
    pluginDir,
    countCpu: true,
    files: {
      'notes.txt': 'A line of notes about the shop.\n'.repeat(40),
      ...Object.fromEntries(NUMBERS.map((at) => [`run${at}.log`, `${LOG}run ${at}\n`])),
    },
    setup: `printf '#!/bin/sh\\ncat run$1.log\\n' > pytest; chmod +x pytest`,
    args: ['--allowedTools', 'Bash'],
    steps: KINDS.flatMap(({ command }) => NUMBERS.map((at) => ({ tool: 'Bash', input: { command: command(at) } }))),
  };
  const { requests, toolResults, root } = await play(scenario, scratchFolder());
  rmSync(root, { recursive: true, force: true });
  return KINDS.map(({ name, isShortened = false }, kind) => {
    const end = (kind + 1) * CALLS;
    if (toolResults[end - 1].seen.startsWith('[spillway') !== (isShortened && pluginDir.length > 0))
      throw new Error(`${name}: wrong outcome`);
    const timed = requests.slice(kind * CALLS + WARM_UP_CALLS, end + 1);
    return {
      ms: median(timed.slice(1).map(({ at }, before) => at - timed[before].at)),
      cpuMs: (timed.at(-1).cpuMs - timed[0].cpuMs) / (timed.length - 1),
    };
  });
}

async function compare() {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push({ bare: await waits([]), ours: await waits([PLUGIN]) });
  const rows = KINDS.map(({ name, target }, kind) => {
    const ratios = (unit) => rounds.map(({ bare, ours }) => Number((ours[kind][unit] / bare[kind][unit]).toFixed(2)));
    const figures = {
      'no plugin, ms': median(rounds.map(({ bare }) => bare[kind].ms)),
      'Spillway, ms': median(rounds.map(({ ours }) => ours[kind].ms)),
      ratio: median(ratios('ms')),
      range: `${Math.min(...ratios('ms'))} to ${Math.max(...ratios('ms'))}`,
      'CPU ratio': median(ratios('cpuMs')),
    };
    return [name, { ...figures, target }];
  });
  return Object.fromEntries(rows);
}

/** Resident megabytes after each thousand calls, every tenth of which is a spill. */
async function childMemory() {
  const project = scratchFolder();
  const env = { PATH: process.env.PATH, HOME: scratchFolder() };
  const child = spawn(process.execPath, [join(PLUGIN, 'dist/child.cjs')], { env });
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const megabytes = [];
  for (let call = 1; call <= CHILD_CALLS; call++) {
    const ran = claudeCode({ project }).bash(`pytest -k ${call}`, call % 10 === 0 ? `${LOG}${call}` : 'ok');
    const origin = { host: 'claude-code', session: ran.session_id, cwd: project };
    child.stdin.write(`${JSON.stringify({ kind: 'result', origin, ask: { call: ran, way: 'tool' } })}\n`);
    if (JSON.parse((await replies.next()).value).isLast)
      throw new Error(`the child outgrew its memory at call ${call}`);
    if (call % 1000 === 0)
      megabytes.push(Math.round(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1] / 1024));
  }
  child.stdin.end();
  return megabytes;
}

export async function run() {
  console.table(await compare());
  console.log(`The child's megabytes over ${CHILD_CALLS} calls: ${(await childMemory()).join(', ')}`);
}
