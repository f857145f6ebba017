import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { drive } from './drive.js';

test("a long session is warned once, and its history has the client's own cost after the transcript is gone", async () => {
  const usage = {
    input_tokens: 10,
    output_tokens: 300,
    cache_read_input_tokens: 90_000,
    cache_creation_input_tokens: 700,
  };
  const session = await drive({
    env: { SPILLWAY_ANALYTICS_WARNING_TOKENS: '80000' },
    prompt: ['one', 'two', 'three'],
    steps: [1, 2, 3].map(() => ({ text: 'done', usage })),
  });
  expect(session.events.filter((event) => JSON.stringify(event).includes('analytics.warningTokens'))).toHaveLength(1);
  expect(session.sent.join()).not.toContain('warningTokens');

  rmSync(join(session.root, 'home/.claude/projects'), { recursive: true });
  const { totals } = JSON.parse((await session.cli(['usage', 'daily', '--json'])).stdout);
  expect(totals.outputTokens).toBe(900);
  expect(totals.totalCost).toBeCloseTo(session.events.findLast(({ type }) => type === 'result').total_cost_usd, 6);
});
