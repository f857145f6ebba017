import { join } from 'node:path';
import { chatCompletions } from '../support/chat-completions.js';
import { startModel } from '../support/model-server.js';

/** Runs opencode 2 once with each list of arguments in `runs`. */
export async function play(scenario, { home, env, write, run }) {
  const model = await startModel(chatCompletions, scenario);
  const options = { baseURL: `${model.url}/v1`, apiKey: 'made-up' };
  const mock = { npm: '@ai-sdk/openai-compatible', options, models: { m: {} } };
  write(join(home, '.config/opencode/opencode.json'), { model: 'mock/m', provider: { mock } });
  env.OPENCODE_DISABLE_MODELS_FETCH = '1';
  const client = join(scenario.modules, `@opencode/cli-linux-${process.arch}/bin/opencode`);
  for (const args of scenario.runs) await run(client, ['run', '--standalone', ...args]);
  return model.finish();
}
