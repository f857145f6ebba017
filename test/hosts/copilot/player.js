import { join } from 'node:path';
import { chatCompletions } from '../support/chat-completions.js';
import { prepareUser } from '../support/hooked-scene.js';
import { startModel } from '../support/model-server.js';

/** Plays `prompts` as the turns of one session. What `flags` do not allow is refused, as nobody can be asked. `{ fresh: prompt }` starts another. */
export async function play(scenario, stage) {
  const { env, run } = stage;
  const model = await startModel(chatCompletions, scenario);
  Object.assign(env, {
    COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
    COPILOT_PROVIDER_API_KEY: 'made-up',
    COPILOT_MODEL: 'm',
    COPILOT_OFFLINE: 'true',
  });
  const doctor = await prepareUser(scenario, stage);
  const client = join(scenario.modules, `@github/copilot-linux-${process.arch}/copilot`);
  const turns = [];
  for (const entry of scenario.prompts) {
    const prompt = entry.fresh ?? entry;
    const resume = turns.length > 0 && !entry.fresh ? ['--continue'] : [];
    turns.push(await run(client, [...(scenario.flags ?? []), ...resume, '-p', prompt]));
  }
  return { ...model.finish(), turns, doctor: await doctor('copilot') };
}
