import { expect, test } from 'vitest';
import { COMMANDS } from '../../../src/hosts/claude-code/transcript/client-setup.ts';
import { drive } from './drive.js';

const described = (name) => `---\nname: ${name}\ndescription: About ${name}.\n---\nDo it.\n`;
const settingsIn = (command) => JSON.parse(/'(.*)'/.exec(command)[1]);
const variableIn = (command) => Object.fromEntries([command.replace('export ', '').split('=')]);

test('the settings that advise gives do what it says', async () => {
  const settings = {
    ...settingsIn(COMMANDS.hideSkills(['idle-skill'])),
    ...settingsIn(COMMANDS.hideAgents(['idle-agent'])),
  };
  const { requests } = await drive({
    pluginDir: [],
    files: Object.fromEntries(
      ['idle', 'busy'].flatMap((name) => [
        [`.claude/skills/${name}-skill/SKILL.md`, described(`${name}-skill`)],
        [`.claude/agents/${name}-agent.md`, described(`${name}-agent`)],
      ]),
    ),
    args: ['--settings', JSON.stringify(settings)],
    env: variableIn(COMMANDS.cacheLifetime(3_600_000)),
    steps: [{ text: 'done' }],
  });
  const sent = JSON.stringify(requests.find(({ lane }) => lane === 'main').body);
  const isSent = (text) => sent.includes(text);
  expect(['About busy-skill', 'About busy-agent', '"ttl":"1h"'].filter(isSent)).toHaveLength(3);
  expect(['idle-skill', 'idle-agent'].filter(isSent)).toEqual([]);
});
