import { expect, test } from 'vitest';
import { noisyLog } from '../../support/claude-code.js';
import { drive } from './drive.js';

const bash = (command) => ({ tool: 'Bash', input: { command } });
const outcomes = ({ toolResults }) =>
  toolResults.filter(({ tool }) => tool === 'Bash').map(({ prompted, isError, seen }) => ({ prompted, isError, seen }));

test.each([
  ['plan', 'plan', []],
  ['plan, entered in mid-turn', 'default', [{ tool: 'EnterPlanMode', input: {} }]],
  ['acceptEdits', 'acceptEdits', []],
  ['dontAsk', 'dontAsk', []],
])('in the mode %s, commands fare as they do without Spillway', async (_name, permissionMode, before) => {
  const steps = [...before, bash('ls -R'), bash('grep -r absent .'), bash('ls -R /etc/apt'), bash('make')];
  // The scripted model cannot play the classifier that plan mode would otherwise ask.
  const scenario = {
    permissionMode,
    settings: { useAutoModeDuringPlan: false },
    files: { 'src/a.txt': 'one\n' },
    steps,
  };
  expect(outcomes(await drive(scenario))).toEqual(outcomes(await drive({ ...scenario, pluginDir: [] })));
});

test('a subagent with only Read is pointed at the artifact’s file', async () => {
  const agents = { reader: { description: 'Reads files', prompt: 'You read.', tools: ['Read'] } };
  const { toolResults, home } = await drive({
    files: { 'run.log': noisyLog(1200) },
    args: ['--agents', JSON.stringify(agents)],
    steps: [
      {
        tool: 'Agent',
        input: { subagent_type: 'reader', description: 'Read', prompt: 'BRANCH-7', run_in_background: false },
      },
    ],
    branches: { 'BRANCH-7': [{ tool: 'Read', input: { file_path: '{{project}}/run.log' } }] },
  });
  expect(toolResults.find(({ tool }) => tool === 'Read').seen).toContain(`More: read ${home}/artifacts/`);
});
