import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { bundleSource } from '../../scripts/load-source.mjs';
import { readArtifact, storedIds, textOf } from '../../src/artifacts/artifact-file.ts';
import { sessionArtifacts } from '../../src/artifacts/index-log.ts';
import { prune } from '../../src/artifacts/prune.ts';
import { getMemory } from '../../src/memory/memories.ts';
import { readLog } from '../../src/store/files.ts';
import { ledgerRowSchema } from '../../src/store/ledger.ts';
import { claudeCode, idIn, noisyLog, outputOf } from '../support/claude-code.js';
import { sandbox } from '../support/sandbox.js';

const WRITER = fileURLToPath(new URL('writer.mjs', import.meta.url));
const KILLS = 200;
const KILLED_AT_ONCE = 4;

const ledgerOf = (home) =>
  readdirSync(join(home, 'ledger')).flatMap((name) => readLog(join(home, 'ledger', name), ledgerRowSchema).records);

test('32 hooks at once, with pruning running, lose nothing and the totals add up', async () => {
  const box = sandbox({ SPILLWAY_HOOK_DEADLINE_MS: '600000' });
  const pruner = setInterval(() => prune(box.runtime({ maxStoredArtifacts: 1 })), 30);
  const logs = Array.from({ length: 32 }, (_, at) => noisyLog(400, `run ${at}`));
  const answers = await Promise.all(
    logs.map((log, at) => box.hook('claude-code', claudeCode(box, `session-${at % 3}`).bash(`make t${at}`, log))),
  );
  clearInterval(pruner);

  const ids = answers.map((answer) => idIn(outputOf(answer).updatedToolOutput.stdout));
  expect(ids.map((id) => textOf(readArtifact(box.home, id)))).toEqual(logs);
  expect(JSON.parse((await box.cli(['list', '--json'])).stdout)).toHaveLength(32);
  const rows = ledgerOf(box.home);
  expect(rows.map(({ artifact }) => artifact).sort()).toEqual(ids.sort());
  const saved = rows.reduce((sum, { baseline, returned }) => sum + baseline - returned, 0);
  expect(JSON.parse((await box.cli(['stats', '--json'])).stdout).saved_tokens).toBe(saved);
});

test(`${KILLS} kills in mid-write lose nothing that was acknowledged, and leave nothing broken`, async () => {
  const box = sandbox();
  const source = join(box.root, 'source.cjs');
  await bundleSource(source, [
    'config/runtime.ts',
    'artifacts/store-text.ts',
    'store/ledger.ts',
    'memory/save-memory.ts',
  ]);
  let acknowledged = '';
  const killOne = async (number) => {
    const writer = spawn(process.execPath, [WRITER, source, `w${number}`], {
      cwd: box.project,
      env: box.env,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const closed = once(writer, 'close');
    writer.stdout.on('data', (rounds) => {
      acknowledged += rounds;
    });
    await Promise.race([once(writer.stdout, 'data'), closed]);
    await sleep(number % 4);
    writer.kill('SIGKILL');
    await closed;
  };
  for (let first = 0; first < KILLS; first += KILLED_AT_ONCE) {
    await Promise.all(Array.from({ length: KILLED_AT_ONCE }, (_, at) => killOne(first + at)));
  }

  const rounds = acknowledged
    .trim()
    .split('\n')
    .map((line) => line.split(' '));
  const indexed = new Set(sessionArtifacts(box.home, 'session-one').map(({ id }) => id));
  const charged = new Set(ledgerOf(box.home).map(({ artifact }) => artifact));
  const stored = new Set(storedIds(box.home));
  const runtime = box.runtime();
  expect(rounds.length).toBeGreaterThanOrEqual(KILLS);
  expect(
    rounds.filter(
      ([id, key]) => !stored.has(id) || !indexed.has(id) || !charged.has(id) || getMemory(runtime, key)?.content !== id,
    ),
  ).toEqual([]);
  expect([...stored].filter((id) => readArtifact(box.home, id).lineCount !== 2000)).toEqual([]);
  expect(JSON.parse((await box.cli(['stats', '--json'])).stdout).saved_tokens).toBe(charged.size * 9);
}, 600_000);
