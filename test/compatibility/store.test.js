import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { sessionArtifacts } from '../../src/artifacts/index-log.ts';
import { isOlder } from '../../src/core/versions.ts';
import { injectedKeys } from '../../src/memory/injected.ts';
import { maskSecrets } from '../../src/rules/secrets.ts';
import { claudeCode, idIn, noisyLog, outputOf } from '../support/claude-code.js';
import { history, start, TOKEN } from '../support/opencode-session.js';
import { frozenSandbox, importStore } from './portable-store.js';

const STORES = fileURLToPath(new URL('../fixtures/stores/', import.meta.url));

test.each(readdirSync(STORES))('every kind of record that release %s stored opens whole', async (release) => {
  const box = opened(release);
  const text = async (...args) => (await box.cli(args)).stdout;
  const json = async (...args) => JSON.parse(await text(...args, '--json'));

  expect((await json('settings')).recallLimit).toBe(2);
  const artifact = (await json('list', '--limit', '100')).find(
    ({ subject, rule }) => subject === 'make check' && rule === 'general',
  );
  expect(artifact).toMatchObject({ exitCode: 0, lineCount: 401 });
  expect(await text('show', artifact.id, '--raw')).toBe(noisyLog(400));
  expect(await text('search', 'ledger drifted', '--tool', 'Bash')).toContain(`${artifact.id}:201:`);
  expect((await box.cli(['show', 'gone0000'])).stderr).toContain('was pruned');
  expect(injectedKeys(box.home, 'session-one').size).toBeGreaterThan(0);

  const ops = (await json('stats', 'recent', '--limit', '100')).map(({ op }) => op);
  expect(ops).toEqual(expect.arrayContaining(['spill', 'fetch-back', 'recall', 'checkpoint']));
  expect((await json('stats')).saved_tokens).toBeGreaterThan(1000);
  expect(await text('stats', '--by', 'rule')).toMatch(/general +2 /);

  expect(await json('memory', 'get', 'rounding')).toMatchObject({
    content: 'Invoices round half up.',
    tags: ['billing'],
    priority: 'critical',
  });
  expect((await json('memory', 'get', 'editor')).content).toBe('Uses tabs.');
  expect((await json('memory', 'get', 'shared', '--namespace', 'team')).content).toBe('Deploys are on Tuesdays.');
  expect(await text('skill', 'run', 'greet', 'name=you')).toBe('Hello you\n');
  expect(await text('compress', 'show', 'notes')).toContain('keep amounts in cents');
  expect(await text('compress', 'session', 'notes', '--keep', '0')).toContain('keep amounts in cents');
  expect(await json('memory', 'import', join(box.home, 'export.json'), '--namespace', 'restored')).toBeDefined();
  expect((await json('memory', 'get', 'rounding', '--namespace', 'restored')).priority).toBe('critical');

  expect(await text('checkpoint', 'show')).toContain('Never edit db/schema.sql.');
  expect(await text('checkpoint', 'show')).toContain('Half to even');

  expect((await json('usage', 'daily')).totals).toMatchObject({ outputTokens: 400, cacheReadTokens: 40_000 });
  expect(await text('budget')).toMatch(/40%/);
  expect(await text('estimate', '-c', 'code', '-s', 'bug_fix')).toContain('1 so far');

  box.write(
    join(box.project, '.spillway/rules/output/deploy.json'),
    readFileSync(join(box.home, 'rules/output/mine.json')),
  );
  expect(await text('rules', 'list')).toMatch(/deploy +project +active[\s\S]*mine +user +active/);
  const { ok, findings } = await json('doctor');
  expect(ok).toBe(true);
  expect(findings.filter(({ topic }) => topic === 'faults')).toEqual([
    expect.objectContaining({ detail: expect.stringContaining('unexpected shape') }),
  ]);
});

const releasesFrom = (first) => readdirSync(STORES).filter((release) => !isOlder(release, first));

function opened(release) {
  const box = frozenSandbox();
  importStore(box, join(STORES, release));
  return box;
}

test.each(['0.1.0', '0.2.0'])('the notes that release %s set aside for a compaction still come', async (release) => {
  const box = opened(release);
  const restored = await box.hook('claude-code', claudeCode(box).payload('SessionStart', { source: 'compact' }));
  expect(outputOf(restored).additionalContext).toContain('2. Half to even');
});

test('the Claude Code session that release 0.2.0 swept still has its text and its savings', async () => {
  const box = opened('0.2.0');
  const [{ id }] = sessionArtifacts(box.home, 'session-two');
  expect((await box.cli(['show', id, '--raw'])).stdout).toBe('export const total = price * quantity;\n'.repeat(400));
  const rows = JSON.parse((await box.cli(['stats', 'recent', '--limit', '100', '--json'])).stdout);
  expect(rows.map(({ op }) => op)).toEqual(expect.arrayContaining(['sweep', 'ping']));
});

test.each(releasesFrom('0.2.0'))('an opencode session that release %s swept goes on as it was', async (release) => {
  const box = opened(release);
  // By default so short a history is not swept, so every stub is a stored one.
  const opencode = await start(box);
  const calls = (await opencode.send(history())).flat().flatMap(({ state }) => state ?? []);
  expect(await opencode.fetch({ id: idIn(calls[3].output), lines: '1' })).toContain('file3_0 = 0');
  // Later releases leave a call with a secret unswept.
  const secret = `GITHUB_TOKEN=${TOKEN}`;
  expect(calls[0].input.command).toContain(release === '0.2.0' ? maskSecrets(secret, box.runtime()).text : secret);
});

test.each(releasesFrom('0.3.0'))(
  'a fork keeps the reach that release %s gave it, and its export adds up',
  async (release) => {
    const box = opened(release);
    const asFork = async (...args) => (await box.cli(args, { env: { SPILLWAY_SESSION: 'session-fork' } })).stdout;
    expect(await asFork('show', '--run', 'earlier conversation')).toContain('Never edit db/schema.sql.');
    expect(await asFork('search', 'payroll')).not.toContain('7741');
    const stored = JSON.parse((await box.cli(['show', '--run', 'cat a.csv', '--json'])).stdout);
    expect(stored.command).toBe('cd private\ncat a.csv');
    const { stdout } = await frozenSandbox().cli(['usage', 'person', '--include', join(box.home, 'team.json')]);
    expect(stdout).toMatch(/Reader .*400/);
  },
);
