// Each list is taken from the pinned client, so that moving a pin to a client with a new model fails here.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { costOf, loadPrices, priceOf } from '../../../src/cost/prices.ts';
import { sandbox } from '../../support/sandbox.js';
import { installClient } from '../support/client.js';
import { playIsolated } from '../support/isolate.js';

const MODULES = fileURLToPath(new URL('../node_modules', import.meta.url));

async function printedBy(program, args) {
  const session = await playIsolated(new URL('command-player.js', import.meta.url), { program, args });
  onTestFinished(session.remove);
  return session.stdout;
}

async function codexModels() {
  const listed = await printedBy(process.execPath, [
    join(MODULES, '@openai/codex/bin/codex.js'),
    'debug',
    'models',
    '--bundled',
  ]);
  return JSON.parse(listed).models.map(({ slug }) => slug);
}

async function copilotModels() {
  const modules = await installClient(new URL('../copilot/', import.meta.url));
  const help = await printedBy(join(modules, `@github/copilot-linux-${process.arch}/copilot`), ['help', 'config']);
  return /`model`:.*((?:\n +- ".+")+)/.exec(help)[1].match(/(?<=- ")[^"]+/g);
}

/** The client has no command that lists them. */
function geminiModels() {
  const bundle = join(MODULES, '@google/gemini-cli/bundle');
  const code = readdirSync(bundle)
    .filter((name) => name.endsWith('.js'))
    .map((name) => readFileSync(join(bundle, name), 'latin1'))
    .find((text) => text.includes('var VALID_GEMINI_MODELS'));
  const modelIn = (name) =>
    name.startsWith('"') ? JSON.parse(name) : modelIn(new RegExp(`var ${name} = (.+);`).exec(code)[1]);
  const names = /var VALID_GEMINI_MODELS = [^[]+\[([^\]]+)/.exec(code)[1].match(/\w+/g);
  return names.map(modelIn).filter((model) => model !== 'none');
}

test.each([
  ['Codex', codexModels],
  ['Copilot CLI', copilotModels],
  ['Gemini CLI', geminiModels],
])('every model that %s lists has a price', async (_host, list) => {
  const [models, prices] = [await list(), loadPrices(sandbox().home)];
  expect(models.length).toBeGreaterThan(10);
  expect(models.filter((model) => !priceOf(prices, model))).toEqual([]);
});

// pi, opencode and OpenClaw record each request's cost themselves. pi's list has prices, so ours are held against it.
test.each(['anthropic', 'openai-codex', 'google-vertex'])(
  'our prices are those that pi gives for %s',
  async (provider) => {
    const modules = await installClient(new URL('../pi/', import.meta.url));
    const byApi = JSON.parse(readFileSync(join(modules, `@earendil-works/pi-ai/dist/providers/data/${provider}.json`)));
    // One is no coding model, and for the other pi differs from its maker's list as ccusage has it.
    const models = Object.values(byApi)
      .flatMap(Object.values)
      .filter(({ id }) => !/robotics|gemini-2\.5-pro/.test(id));
    const prices = loadPrices(sandbox().home);
    expect(models.length).toBeGreaterThan(5);
    for (const { id: model, cost } of models) {
      for (const { inputTokensAbove = 0, input, output, cacheRead, cacheWrite } of [cost, ...(cost.tiers ?? [])]) {
        const tokens = {
          input: 1e3,
          output: 2e3,
          cacheRead: inputTokensAbove + 3e3,
          cacheWrite5m: cacheWrite && 4e3,
          cacheWrite1h: 0,
        };
        const theirs = (1e3 * input + 2e3 * output + tokens.cacheRead * cacheRead + 4e3 * cacheWrite) / 1e6;
        expect.soft(costOf(prices, { model, ...tokens }), `${model} above ${inputTokensAbove}`).toBeCloseTo(theirs, 9);
      }
    }
  },
);
