import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { startModel } from '../support/model-server.js';
import { providers } from '../support/providers.js';

/**
 * Sends each of `prompts` in one session; a list gives flags too. `{ fresh: prompt }` starts another, and `{ deletes: true }` deletes it. `before` lists Spillway commands to run first, and
 * `settings` is opencode's.
 */
export async function play(scenario, { home, env, write, run, spillway }) {
  const { modules, prompts, settings, before = [], contextWindow = 200_000, model: route = 'mock/m' } = scenario;
  const model = await startModel(providers, scenario);
  const config = join(home, '.config/opencode');
  const mock = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: `${model.url}/v1`, apiKey: 'made-up' },
    models: { m: { limit: { context: contextWindow, output: 4096 } } },
  };
  const real = (id) => ({
    options: mock.options,
    models: { [id]: { reasoning: true, limit: { ...mock.models.m.limit, input: contextWindow } } },
  });
  const provider = {
    mock,
    anthropic: real('claude-opus-5-5'),
    openai: real('gpt-5.5'),
    openrouter: real('anthropic/claude-opus-5.5'),
  };
  write(join(config, 'opencode.json'), { model: route, provider, ...settings });
  // At every start the client tries to download its plugin library, unless it finds it installed.
  const dependencies = { '@opencode-ai/plugin': '1.19.3' };
  write(join(config, 'package.json'), { dependencies });
  write(join(config, 'package-lock.json'), { lockfileVersion: 3, packages: { '': { dependencies } } });
  symlinkSync(modules, join(config, 'node_modules'));
  env.OPENCODE_DISABLE_MODELS_FETCH = '1';

  for (const args of before) await spillway(args);
  const client = join(modules, `opencode-linux-${process.arch}/bin/opencode`);
  const runs = [];
  for (const prompt of prompts) {
    const args = ['run', ...(runs.length && !prompt.fresh ? ['--continue'] : []), ...[prompt.fresh ?? prompt].flat()];
    const latest = async () => JSON.parse((await run(client, ['session', 'list', '--format', 'json'])).stdout)[0].id;
    runs.push(await run(client, prompt.deletes ? ['session', 'delete', await latest()] : args));
  }
  return { runs, ...model.finish() };
}
