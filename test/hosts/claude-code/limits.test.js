import { expect, test } from 'vitest';
import { drive } from './drive.js';

const HOUR = 3_600_000;
const TERMINAL = { interactive: true, settleMs: 500, timeoutMs: 120_000, billing: {} };
const oneLine = (screen) => screen.replace(/\s+/g, ' ');
const count = (screen, text) => oneLine(screen).split(text).length - 1;

test('a subscriber’s limits reach budget with no status line, and a fast pace is told of once', async () => {
  const now = Date.now();
  const reply = (usedPct) => ({
    text: 'Done.',
    limits: { '5h': { usedPct, resetsAt: now + 4 * HOUR }, '7d': { usedPct: 12, resetsAt: now + 72 * HOUR } },
  });
  const run = await drive({
    ...TERMINAL,
    subscription: true,
    prompt: ['One', 'Two', { after: 'At this pace' }, 'Three', { type: '/spillway budget' }, { after: 'such tokens' }],
    steps: [reply(10), reply(40), reply(45)],
  });
  const screen = oneLine(run.screens.at(-1));
  expect(screen).toMatch(
    /At this pace you reach your five-hour limit at about .*\d:\d\d, before it resets at .*\. 40% is used/,
  );
  expect(count(screen, 'At this pace')).toBe(1);
  expect(screen).toMatch(/5 hours 45% used \(Claude Code's own figure\).* Week 12% used/);
  expect(JSON.stringify(run.requests)).not.toMatch(/this pace|% used/);
  expect((await run.cli(['status'])).stdout).toMatch(/5 hours +45% used.*\nWeek +12% used/);
});

test('a costly miss and a passed amount each get one line, which the model never sees', async () => {
  const long = Array(5).fill({ text: 'word '.repeat(16_000), tool: 'Bash', input: { command: 'echo on' } });
  const run = await drive({
    ...TERMINAL,
    env: { SPILLWAY_BUDGET_SESSION_USD: '1' },
    prompt: [
      'One',
      { after: 'has cost' },
      { type: '/model sonnet' },
      { after: 'Switch model?' },
      { keys: ['Enter'] },
      { after: 'Set model to' },
      'Two',
      { after: 'A cache miss' },
      'Three',
    ],
    steps: [...long, ...Array(3).fill({ text: 'Done.' })],
  });
  const screen = oneLine(run.screens.at(-1));
  expect(screen).toMatch(
    /A cache miss cost about \$0\.\d\d \(\d+k tokens written again\) because the model changed\. Choose/,
  );
  expect(screen).toMatch(/This session has cost \$\d\.\d\d at list prices, past the \$1\.00 that you set/);
  expect([count(screen, 'cache miss'), count(screen, 'has cost')]).toEqual([1, 1]);
  expect(JSON.stringify(run.requests)).not.toMatch(/cache miss cost|that you set/);
});
