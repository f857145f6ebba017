import { join } from 'node:path';
import { startModel } from '../support/model-server.js';
import { providers } from '../support/providers.js';

/**
 * Sends each of `prompts` in one session. A list gives flags too, `--fork` forks the session, `{ fresh: prompt, flags }`
 * starts another, `{ mayFail: prompt }` need not be answered, and `{ bash }` runs a command line.
 * `before` lists Spillway commands to run first, and `settings` is pi's.
 */
export async function play(scenario, { home, env, write, run, spillway }) {
  const { modules, prompts, settings = {}, before = [], contextWindow = 200_000, model: route = 'mock/m' } = scenario;
  const model = await startModel(providers, scenario);
  const models = [{ id: 'm', contextWindow, maxTokens: 4096 }];
  const mock = { baseUrl: `${model.url}/v1`, api: 'openai-completions', apiKey: 'made-up', models };
  const [provider, id] = route.split('/');
  const baseUrl = provider === 'anthropic' ? model.url : mock.baseUrl;
  const real = { baseUrl, apiKey: 'made-up', modelOverrides: { [id]: { contextWindow } } };
  write(join(home, '.pi/agent/models.json'), { providers: { mock, [provider]: provider === 'mock' ? mock : real } });
  write(join(home, '.pi/agent/settings.json'), settings);
  env.PI_OFFLINE = '1';

  for (const args of before) await spillway(args);
  const client = [
    join(modules, '@earendil-works/pi-coding-agent/dist/bundle/cli.js'),
    '--provider',
    provider,
    '--model',
    id,
  ];
  const latestSession = async () => (await run('find', [join(home, '.pi'), '-name', '*.jsonl'])).stdout;
  const runs = [];
  for (const prompt of prompts) {
    if (prompt.bash) {
      await run('bash', ['-ec', prompt.bash]);
      continue;
    }
    const args = [prompt.flags ?? [], prompt.fresh ?? prompt.mayFail ?? prompt].flat();
    const place =
      args[0] === '--fork' ? [args.shift(), await latestSession()] : runs.length && !prompt.fresh ? ['--continue'] : [];
    runs.push(await run(process.execPath, [...client, ...place, '--print', ...args], { reject: !prompt.mayFail }));
  }
  return { runs, ...model.finish() };
}
