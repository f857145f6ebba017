import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { prepareUser } from '../support/hooked-scene.js';
import { startModel } from '../support/model-server.js';
import { responses } from './responses.js';

const CLIENT = fileURLToPath(new URL('../node_modules/@openai/codex/bin/codex.js', import.meta.url));

const config = (model, url) => `model = "${model}"
model_provider = "mock"

[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
`;

/** Plays `prompts` as the turns of one session, by default in the read-only sandbox. With `trusted: false`, no hook is trusted. `{ fresh: prompt, flags }` starts another session, and `{ fork: prompt }` forks the first. */
export async function play(scenario, stage) {
  const { home, env, write, run } = stage;
  const { prompts, trusted = true, sandbox = 'read-only' } = scenario;
  const model = await startModel(responses, scenario);
  env.MOCK_KEY = 'made-up';
  write(join(home, '.codex/config.toml'), config(scenario.model, model.url));
  const doctor = await prepareUser(scenario, stage);
  const flags = ['--skip-git-repo-check', '-s', sandbox, ...(trusted ? ['--dangerously-bypass-hook-trust'] : [])];
  const turns = [];
  for (const entry of prompts) {
    const prompt = entry.fresh ?? entry.fork ?? entry;
    const fork = entry.fork && ['fork', /session id: (\S+)/.exec(turns[0].stderr)[1]];
    const resume = fork || (turns.length > 0 && !entry.fresh ? ['resume', '--last'] : (entry.flags ?? []));
    turns.push(await run(process.execPath, [CLIENT, 'exec', ...flags, ...resume, prompt]));
  }
  return { ...model.finish(), turns, doctor: await doctor('codex') };
}
