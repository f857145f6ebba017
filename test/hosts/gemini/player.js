import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { prepareUser } from '../support/hooked-scene.js';
import { startModel } from '../support/model-server.js';
import { generateContent } from './generate-content.js';

const CLIENT = fileURLToPath(new URL('../node_modules/@google/gemini-cli/bundle/gemini.js', import.meta.url));
const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false },
};

/** Plays `prompts` as the turns of one session, in the default approval mode, where a headless prompt is a denial. `{ fresh: prompt }` starts another. */
export async function play(scenario, stage) {
  const { home, env, write, run } = stage;
  const model = await startModel(generateContent, scenario);
  Object.assign(env, { GEMINI_API_KEY: 'made-up', GOOGLE_GEMINI_BASE_URL: model.url, GEMINI_CLI_NO_RELAUNCH: 'true' });
  write(join(home, '.gemini/settings.json'), { ...SETTINGS, ...scenario.settings });
  const doctor = await prepareUser(scenario, stage);
  const flags = ['--skip-trust', '-m', 'gemini-2.5-flash', ...(scenario.flags ?? [])];
  const turns = [];
  for (const entry of scenario.prompts) {
    const prompt = entry.fresh ?? entry;
    const resume = turns.length > 0 && !entry.fresh ? ['--resume', 'latest'] : [];
    turns.push(await run(process.execPath, [CLIENT, ...flags, ...resume, '-p', prompt]));
  }
  return { ...model.finish(), turns, doctor: await doctor('gemini') };
}
