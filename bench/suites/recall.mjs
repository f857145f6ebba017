import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { ROOT } from '../../scripts/build-bundles.mjs';
import { loadSource } from '../../scripts/load-source.mjs';
import { PLUGIN } from '../../test/support/build-plugin.js';
import { againstBareNode } from '../measure.mjs';
import { answers, CASES, fillerCases, share, storeOf } from '../probe-store.mjs';

/**
 * Made-up projects with model-labelled prompts. Many of the game's unrelated prompts use a memory's word in another sense.
 * Read only the totals of the held-out set: once its misses are studied, it is tuning data.
 */
const PROJECTS = { shop: 'tuning', game: 'tuning', irrigation: 'held out' };
const SESSION = 'bench-session';
const ROOM_CHARS = 10_000;
/** Memories are packed into one file once they have been left alone this long. */
const SETTLE_MS = 2100;

const { handle, saveMemory, openNewContext } = await loadSource(
  'memory/on/prompt.ts',
  'memory/save-memory.ts',
  'memory/injected.ts',
);
const rowsOf = (name) =>
  readFileSync(join(ROOT, 'bench/recall', name), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => line.split('\t'));
const memoriesOf = (project) =>
  rowsOf(`${project}/memories.tsv`).map(([key, tags, content]) => ({
    key,
    content,
    tags: tags.split(',').filter(Boolean),
  }));
const MEMORIES = memoriesOf('shop');

function injected(runtime, text) {
  openNewContext(runtime.home, SESSION);
  const event = { kind: 'prompt', text, origin: { session: SESSION }, can: { cliCommand: 'spillway' } };
  return handle(event, runtime, ROOM_CHARS)
    .map((contribution) => contribution.text ?? '')
    .join('');
}

function memoryAccuracy(project, use) {
  const { runtime } = storeOf([]);
  const memories = memoriesOf(project);
  for (const memory of memories) saveMemory(runtime, memory);
  const results = rowsOf(`${project}/prompts.tsv`).map(([key, prompt]) => ({ key, text: injected(runtime, prompt) }));
  const [related, unrelated] = [results.filter(({ key }) => key !== '-'), results.filter(({ key }) => key === '-')];
  const right = related.filter(({ key, text }) => text.includes(`[memory:${key},`));
  const items = related.reduce((sum, { text }) => sum + text.split('[memory:').length - 1, 0) / related.length;
  console.log(
    `${memories.length} memories (${project}, ${use}): the right one for ${share(right.length, related.length)} of the related prompts, ` +
      `with ${items.toFixed(1)} items on average; any for ${share(unrelated.filter(({ text }) => text).length, unrelated.length)} of the unrelated`,
  );
}

function recallAccuracy() {
  const probed = CASES.filter(({ probe }) => probe);
  const found = probed.filter((each) => answers(injected(storeOf([each]).runtime, each.probe.query), each));
  console.log(`Probes answered by recall, as the next prompt: ${share(found.length, probed.length)}`);
  const { runtime } = storeOf(CASES);
  const unrelated = rowsOf('shop/prompts.tsv').filter(([key]) => key === '-');
  const noisy = unrelated.filter(([, prompt]) => injected(runtime, prompt));
  console.log(
    `Output recalled for unrelated prompts, with ${CASES.length} artifacts: ${share(noisy.length, unrelated.length)}`,
  );
}

async function speed(count) {
  const { runtime, env, cwd } = storeOf(fillerCases(count));
  for (let at = 0; at < count; at++) {
    const { key, ...memory } = MEMORIES[at % MEMORIES.length];
    saveMemory(runtime, { ...memory, key: at < MEMORIES.length ? key : `${key}-${at}` });
  }
  await setTimeout(SETTLE_MS);
  for (const [label, prompt, expected] of [
    ['an unrelated prompt', 'Extract the duplicated logic into a helper', /^$/],
    ['a memory', 'Why is the same Stripe webhook handled twice?', /memory:stripe-webhooks/],
    ['a recall', 'show the error', /spillway recall/],
  ]) {
    const input = JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: SESSION, cwd, prompt });
    const { ratio, stdout } = againstBareNode(() => {
      openNewContext(runtime.home, SESSION);
      return { argv: [process.execPath, join(PLUGIN, 'dist/hook.cjs'), 'claude-code'], input, env, cwd };
    });
    if (!expected.test(stdout)) throw new Error(`The hook answered "${prompt}" with: ${stdout}`);
    console.log(`Prompt hook, ${count} memories and ${count} artifacts, ${label}: ${ratio}× node -e 0`);
  }
}

export async function run() {
  for (const [project, use] of Object.entries(PROJECTS)) memoryAccuracy(project, use);
  recallAccuracy();
  for (const count of [200, 2000]) await speed(count);
}
