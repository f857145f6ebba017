import { execa } from 'execa';
import { expect, test } from 'vitest';
import { plainModelName } from '../../../src/cost/model-name.ts';
import { costOf, loadPrices } from '../../../src/cost/prices.ts';
import { usageOfRow } from '../../../src/hosts/claude-code/usage-row.ts';
import { binaryOf, CLIENTS, drive } from './drive.js';

const USAGE = {
  input_tokens: 1000,
  output_tokens: 310,
  cache_read_input_tokens: 23_000,
  cache_creation_input_tokens: 2400,
  cache_creation: { ephemeral_5m_input_tokens: 700, ephemeral_1h_input_tokens: 1700 },
};
const USAGES = [USAGE, { ...USAGE, speed: 'fast', inference_geo: 'us' }];

/** Taken from the client itself, so that moving the pin to a client with a new model fails here. */
async function modelsOfClient() {
  const pattern = 'claude-(opus|sonnet|haiku|fable|mythos)-[4-9](-[0-9]+)*';
  const { stdout } = await execa('grep', ['-aoE', pattern, binaryOf(CLIENTS.current)], { env: { LC_ALL: 'C' } });
  return [
    ...new Map(
      stdout
        .split('\n')
        .sort()
        .map((name) => [plainModelName(name), name]),
    ).values(),
  ];
}

test('every model that the client knows costs what the client says, fast and regional too', async () => {
  const models = await modelsOfClient();
  expect(models.length).toBeGreaterThan(20);
  const session = await drive({
    pluginDir: [],
    prompt: models.flatMap((model) => [`/model ${model}`, ...USAGES.map(() => 'hello')]),
    steps: models.flatMap(() => USAGES.map((usage) => ({ text: 'priced', usage }))),
  });
  const prices = loadPrices(session.home);
  const sent = session.requests.filter(({ lane }) => lane === 'main').map(({ body }) => body.model);
  const results = session.events.filter(({ type }) => type === 'result');
  const theirs = results.flatMap(({ result, total_cost_usd }, at) =>
    result === 'priced' ? total_cost_usd - (results[at - 1]?.total_cost_usd ?? 0) : [],
  );
  const ours = sent.map((model, at) =>
    costOf(prices, usageOfRow({ timestamp: 0, message: { model, usage: USAGES[at % USAGES.length] } })),
  );
  const labelled = (costs) => costs.map((cost, at) => [sent[at], cost]);
  expect(theirs).toHaveLength(models.length * USAGES.length);
  expect(labelled(ours)).toEqual(labelled(theirs.map((cost) => expect.closeTo(cost, 9))));
});
