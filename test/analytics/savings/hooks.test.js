import { join } from 'node:path';
import { expect, test } from 'vitest';
import { summariseSavings } from '../../../src/analytics/savings/summary.ts';
import { isHeldOut } from '../../../src/pipeline/gate.ts';
import { claudeCode, idIn, noisyLog, outputOf } from '../../support/claude-code.js';
import { sandbox } from '../../support/sandbox.js';

test('output that the host would never have sent is no saving', async () => {
  const box = sandbox();
  const host = claudeCode(box);
  const log = noisyLog(50_000);
  await box.hook('claude-code', host.bash('tail -n 5 build.log', log.split('\n').slice(-6).join('\n')));
  expect(summariseSavings(box.runtime()).baseline_tokens).toBe(0);
  const persistedOutputPath = box.write(join(box.root, 'output.txt'), log);
  await box.hook('claude-code', host.bash('npm test', log.slice(0, 30_000), { persistedOutputPath }));
  const { shortened, baseline_tokens } = summariseSavings(box.runtime());
  expect(shortened).toBe(1);
  expect(baseline_tokens).toBeLessThan(1000);
});

test('the baseline follows a raised bashOutputMaxChars', async () => {
  const baseline = async (settings) => {
    const box = sandbox();
    box.write(join(box.env.CLAUDE_CONFIG_DIR, 'settings.json'), JSON.stringify(settings));
    await box.hook('claude-code', claudeCode(box).bash('npm test', noisyLog(5000).slice(-60_000)));
    return summariseSavings(box.runtime()).baseline_tokens;
  };
  expect(await baseline({})).toBeLessThan(1000);
  expect(await baseline({ bashOutputMaxChars: 100_000 })).toBeGreaterThan(10_000);
});

test('storing is no saving, and fetching everything back is a loss', async () => {
  const box = sandbox();
  const host = claudeCode(box);
  expect((await box.cli(['memory', 'save', 'db', 'We use Postgres 16.'])).exitCode).toBe(0);
  expect(summariseSavings(box.runtime()).saved_tokens).toBe(0);
  const log = noisyLog(500);
  const id = idIn(outputOf(await box.hook('claude-code', host.bash('npm test', log))).updatedToolOutput.stdout);
  expect(summariseSavings(box.runtime()).saved_tokens).toBeGreaterThan(0);
  await box.hook('claude-code', host.bash(`spillway show ${id} --raw`, log));
  expect((await box.cli(['stats'])).stdout).toMatch(/^Added about [\d,]+ tokens to the context, .*1 fetch-back\)/);
});

test('with a holdout, a session in which nothing happens still counts in its group', async () => {
  const box = sandbox({ SPILLWAY_HOLDOUT: '0.5' });
  const sessions = Array.from({ length: 20 }, (_, at) => `session-${at}`);
  for (const heldOut of [true, false]) {
    const host = claudeCode(
      box,
      sessions.find((session) => isHeldOut(session, box.runtime()) === heldOut),
    );
    await box.hook('claude-code', host.payload('SessionStart', { source: 'startup' }));
  }
  expect((await box.cli(['stats'])).stdout).toMatch(/Held out: 1 session.*\nWith Spillway: 1 session/);
});
