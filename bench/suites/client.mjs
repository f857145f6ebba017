// What the user waits for in the real client, with and without the plugin, and the memory of the mod's child.
import { spawn } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { ROOT } from '../../scripts/build-bundles.mjs';
import { play } from '../../test/hosts/claude-code/play.js';
import { PLUGIN } from '../../test/support/build-plugin.js';
import { claudeCode } from '../../test/support/claude-code.js';
import { median, scratchFolder } from '../measure.mjs';

const ROUNDS = 11;
const CALL_EVENTS = [
  'classic.PreToolUse',
  'tool.check',
  'classic.PostToolUse',
  'session.append',
  'classic.PostToolBatch',
];
const CALLS = 30;
const WARM_UP_CALLS = 5;
const CHILD_CALLS = 10_000;
const LOG = readFileSync(join(ROOT, 'bench/corpus/pytest-v-fail/output.txt'), 'utf8').slice(-27_000);

/** The median time from one request to the next. Each log differs, so that no call counts as a rerun. */
async function wait(command, more) {
  const numbers = Array.from({ length: CALLS }, (_, at) => at);
  const scenario = {
    files: Object.fromEntries(numbers.map((at) => [`run${at}.log`, `${LOG}run ${at}\n`])),
    setup: `printf '#!/bin/sh\\ncat run$1.log\\n' > pytest; chmod +x pytest`,
    args: ['--allowedTools', 'Bash'],
    steps: numbers.map((at) => ({ tool: 'Bash', input: { command: command(at) } })),
  };
  const { requests, toolResults, root } = await play({ ...scenario, ...more }, scratchFolder());
  rmSync(root, { recursive: true, force: true });
  const waits = requests.slice(1).map(({ at }, before) => at - requests[before].at);
  return { ms: median(waits.slice(WARM_UP_CALLS)), isShortened: toolResults.at(-1).seen.startsWith('[spillway') };
}

/** The least that a plugin with our hooks can cost: its mod passes each event of a call on, and its command hooks exit. */
function idlePlugin() {
  const folder = scratchFolder();
  cpSync(join(PLUGIN, '.claude-plugin'), join(folder, '.claude-plugin'), { recursive: true });
  const exit = [{ hooks: [{ type: 'command', command: 'exit' }] }];
  const hooks = { modules: ['./mod.js'], hooks: { PreToolUse: exit, PostToolUse: exit } };
  writeFileSync(join(folder, 'hooks.json'), JSON.stringify(hooks));
  const handlers = CALL_EVENTS.map((event) => `on('${event}', ($, e, next) => next(e));`);
  writeFileSync(join(folder, 'mod.js'), `export function register(on) { ${handlers.join(' ')} }`);
  return folder;
}

async function compare(command, mustShorten, target) {
  const sides = [[], idlePlugin(), PLUGIN];
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const waits = [];
    for (const pluginDir of sides) waits.push(await wait(command, { pluginDir }));
    rounds.push(waits);
  }
  if (rounds.some(([, , ours]) => ours.isShortened !== mustShorten)) throw new Error(`${command(0)}: wrong outcome`);
  const ratios = (side) => rounds.map((waits) => Number((waits[side].ms / waits[0].ms).toFixed(2)));
  return {
    'no plugin, ms': median(rounds.map(([bare]) => bare.ms)),
    'Spillway, ms': median(rounds.map(([, , ours]) => ours.ms)),
    ratio: median(ratios(2)),
    range: `${Math.min(...ratios(2))} to ${Math.max(...ratios(2))}`,
    'an idle plugin': median(ratios(1)),
    target,
  };
}

/** Resident megabytes after each thousand calls, every tenth of which is a spill. */
async function childMemory() {
  const project = scratchFolder();
  const env = { PATH: process.env.PATH, HOME: scratchFolder() };
  const child = spawn(process.execPath, [join(PLUGIN, 'dist/child.cjs')], { env });
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const megabytes = [];
  for (let call = 1; call <= CHILD_CALLS; call++) {
    const ask = claudeCode({ project }).bash(`pytest -k ${call}`, call % 10 === 0 ? `${LOG}${call}` : 'ok');
    child.stdin.write(`${JSON.stringify({ kind: 'hook', ask })}\n`);
    if (JSON.parse((await replies.next()).value).isLast)
      throw new Error(`the child outgrew its memory at call ${call}`);
    if (call % 1000 === 0)
      megabytes.push(Math.round(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1] / 1024));
  }
  child.stdin.end();
  return megabytes;
}

export async function run() {
  console.table({
    'echo hi': await compare(() => 'echo hi', false, 1.15),
    'a 27 KB log, shortened': await compare((at) => `./pytest ${at}`, true, 1.4),
  });
  console.log(`The child's megabytes over ${CHILD_CALLS} calls: ${(await childMemory()).join(', ')}`);
}
