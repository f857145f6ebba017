import { expect, test } from 'vitest';
import { drive } from './drive.js';

const CHINESE = '永远不要推送到 main 分支。';
const REWOUND = 'Never use the streaming writer.';
const REASON = 'Leave the marker file alone.';
const FORK = 'Write its checkpoint now';
const DONE = { text: 'Done.' };

test('after each of two compactions the model has a rule in Chinese and a refusal, and not what was rewound', async () => {
  const run = await drive({
    interactive: true,
    env: { SPILLWAY_CHECKPOINTS_FORK: 'never' },
    prompt: [
      `Add CSV export. ${CHINESE}`,
      REWOUND,
      '/rewind',
      { after: 'Rewind', keys: ['Up'] },
      { keys: ['Enter'] },
      { after: 'Restore conversation', keys: ['Enter'] },
      { after: 'manual mode', keys: ['C-u'] },
      { type: 'Build it row by row.' },
      { after: 'Do you want to proceed?', keys: ['Up'] },
      { keys: ['Tab'] },
      { after: 'No, and tell', type: REASON },
      { after: 'for shortcuts', type: '/compact' },
      { after: 'Compacted (', keys: ['C-u'] },
      'First question',
      '/compact',
      { after: 'for shortcuts', keys: ['C-u'] },
      'Second question',
    ],
    steps: [DONE, DONE, { tool: 'Bash', input: { command: 'touch marker' } }, DONE, DONE, DONE],
  });
  const lanes = run.requests.map(({ lane }) => lane).filter((lane) => lane === 'main' || lane === 'compact');
  expect(lanes.slice(-4)).toEqual(['compact', 'main', 'compact', 'main']);
  expect(run.sent[1]).toContain(REWOUND);
  for (const sent of run.sent.slice(-2)) {
    expect(sent).toContain('Scripted summary.');
    expect(sent).toContain(
      `[1] Add CSV export. ${CHINESE}\n[2] Build it row by row.\n[3, refusing touch marker] ${REASON}`,
    );
    expect(sent).not.toContain(REWOUND);
  }
});

test('a fork that never answers is shown, and then given up', async () => {
  const run = await drive({
    interactive: true,
    env: { SPILLWAY_CHECKPOINTS_FORK: 'always' },
    prompt: [
      REASON,
      'Go on',
      '/compact',
      { after: 'A fork is writing', keys: ['C-u'] },
      { after: 'fork failed', keys: ['C-u'] },
      'Next',
    ],
    steps: [DONE, DONE, DONE],
    branches: { [FORK]: [{ hangs: true }] },
  });
  expect(run.screens[3]).toContain('A fork is writing the checkpoint');
  expect(run.screens.at(-1).replace(/\s+/g, ' ')).toContain('the fork failed: it had not answered 45 s after');
  expect(run.screens.at(-1)).not.toMatch(/A fork is writing|\ufffd/);
  expect(run.sent.at(-1)).toContain(`[1] ${REASON}`);
});
