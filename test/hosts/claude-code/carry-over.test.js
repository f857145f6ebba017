import { expect, test } from 'vitest';
import { drive } from './drive.js';

const CHINESE = '永远不要推送到 main 分支。';
const REWOUND = 'Never use the streaming writer.';
const REASON = 'Leave the marker file alone.';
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
