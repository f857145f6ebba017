import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { ROOT } from '../scripts/build-bundles.mjs';
import { afterTool } from '../src/pipeline/spill/after-tool.ts';
import { sandbox } from './support/sandbox.js';

const ID = 'k3v9x2ab';
vi.mock('nanoid/non-secure', () => ({ customAlphabet: () => () => ID }));

test('artifacts.example/ and the manual show what the product writes (refresh with: npx vitest run -u example)', async () => {
  const box = sandbox();
  const sample = (name) => readFileSync(join(ROOT, 'bench/corpus/go-test-v-fail', name), 'utf8');
  const { command, exitCode } = JSON.parse(sample('case.json'));
  const runtime = {
    ...box.runtime(),
    now: () => Date.UTC(2026, 11, 1),
    project: { key: 'shop-5d41402abc4b2a76', root: box.project },
  };
  const { text } = afterTool(
    {
      kind: 'after-tool',
      origin: { host: 'claude-code', session: 'example', cwd: box.project },
      can: { rewrite: 'any', replace: true, maxContextChars: 10_000, cliCommand: 'spillway' },
      result: { tool: 'shell', toolName: 'Bash', subject: command, text: sample('output.txt'), exitCode },
    },
    runtime,
  );
  await expect(`${text}\n`).toMatchFileSnapshot(join(ROOT, 'artifacts.example/preview.txt'));
  for (const file of [`artifacts/${ID}.json`, 'sessions/example/index.jsonl', 'ledger/2026-12-01.jsonl']) {
    await expect(readFileSync(join(box.home, file), 'utf8')).toMatchFileSnapshot(join(ROOT, 'artifacts.example', file));
  }
  expect(readFileSync(join(ROOT, 'docs/what-the-model-sees.md'), 'utf8')).toContain(text);
});
