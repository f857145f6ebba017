import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeCode, noisyLog, outputOf } from '../support/claude-code.js';
import { sandbox } from '../support/sandbox.js';

test('compiled code is kept for the next hook, and a damaged copy is replaced and never run', async () => {
  const box = sandbox();
  const spill = async () => outputOf(await box.hook('claude-code', claudeCode(box).bash('make', noisyLog(500))));
  const folder = join(box.home, 'cache', 'code');
  const files = () => readdirSync(folder).map((name) => [join(folder, name), readFileSync(join(folder, name))]);
  const unchanged = (before) => before.map(([path, bytes]) => readFileSync(path).equals(bytes));
  await spill();
  await spill();
  const kept = files();
  await spill();
  expect(kept.length).toBeGreaterThan(1);
  expect(unchanged(kept)).not.toContain(false);

  for (const [path, bytes] of kept) writeFileSync(path, bytes.fill(0xff, 400, 900));
  expect((await spill()).updatedToolOutput.stdout).toContain('Error: ledger drifted');
  expect(unchanged(kept)).not.toContain(true);
});
