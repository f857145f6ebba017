import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { estimateTokens } from '../../../src/core/token-estimate.ts';
import { installClient } from '../support/client.js';
import { playIsolated } from '../support/isolate.js';
import { node24 } from '../support/node-24.js';
import { expectTranscriptsRead } from '../support/own-usage.js';
import { FAILURE, FRAME, LAST_ARTIFACT, PAGE, PROJECT, wordsIn } from '../support/project.js';
import { describeSweep, longTurn, ROUTES, turnsOf } from '../support/sweep-scene.js';

const INSTALL = ['install', 'opencode'];
const bash = (name, command, more) => ({ name, tool: 'bash', input: { command, ...more } });
/** On a busy machine the client drops the end of a long output, with or without us, unless the command lingers. */
const lingering = (name, command) => bash(name, `trap 'sleep 3' EXIT; ${command}`);
const read = (name, filePath, more) => ({ name, tool: 'read', input: { filePath, ...more } });

const sessions = [];
afterAll(() => {
  for (const session of sessions) session.remove();
});

async function drive(scenario) {
  const modules = await installClient(new URL('.', import.meta.url));
  sessions.push(await playIsolated(new URL('player.js', import.meta.url), { modules, files: PROJECT, ...scenario }));
  return sessions.at(-1);
}

describe('a session', () => {
  let session;
  beforeAll(async () => {
    const rows = JSON.stringify(Array.from({ length: 1710 }, (_, id) => ({ id, state: 'shipped' })));
    session = await drive({
      files: { ...PROJECT, 'rows.json': rows },
      pages: { '/handbook': PAGE },
      before: [INSTALL, ['memory', 'save', 'deploys', 'Deploys to staging go through the heron pipeline.']],
      prompts: ['build it', 'show me the error from the failed build', 'how do staging deploys work?'],
      steps: [
        bash('small', 'echo hello'),
        lingering('success', 'sh build.sh 3000 0'),
        read('fetchBack', LAST_ARTIFACT, { offset: 400, limit: 500 }),
        lingering('failure', 'sh build.sh 4000 3'),
        bash('timeout', 'sh build.sh 1500 0; sleep 60', { timeout: 3000 }),
        bash('oneLine', 'cat rows.json'),
        read('oneLineBack', LAST_ARTIFACT),
        read('log', '{{project}}/app.log'),
        read('source', '{{project}}/big.js'),
        { name: 'page', tool: 'webfetch', input: { url: '{{api}}/handbook', format: 'text' } },
        { text: 'The build fails.' },
      ],
    });
  });

  test('its transcript gives its usage, and confirms what was shortened', async () => {
    const outputTokens = async () =>
      JSON.parse((await session.cli(['usage', 'daily', '--host', 'opencode', '--json'])).stdout).totals.outputTokens;
    // On a Node that cannot read the database, this is what the plugin recorded.
    const recorded = await outputTokens();
    await expectTranscriptsRead('opencode', session, await node24());
    expect(await outputTokens()).toBe(recorded);
  });

  test('a small result and a source file pass untouched', () => {
    expect(session.seen.small).toBe('hello\n');
    expect(session.seen.source).toContain('450: export const value450 = 450;');
  });

  test('a success is shortened from the whole output, not from what the host kept', () => {
    expect(session.seen.success).toMatch(/^\[spillway \w{8}: exit 0, \d+ of 3001 lines/);
    expect(session.seen.success).toContain('Build finished');
    expect(session.seen.success.length).toBeLessThan(12_000);
  });

  test('a failure keeps its ending, and gains the status that the host leaves out', () => {
    expect(session.seen.failure).toMatch(/^\[spillway \w{8}: exit 3, \d+ of 4001 lines/);
    expect(session.seen.failure).toContain(FAILURE);
  });

  test('a command that timed out still says so', () => {
    expect(session.seen.timeout).toMatch(FRAME);
    expect(session.seen.timeout).toContain('terminated command after exceeding timeout');
  });

  test('a file that the host sends whole stays whole, and a page that it cuts is outlined', () => {
    expect(session.seen.log.match(/served/g)).toHaveLength(900);
    expect(session.seen.page).toMatch(/^\[spillway \w{8}: \d+ of 2500 lines/);
  });

  test('a fetch-back needs no permission and is not shortened again', () => {
    const lines = session.seen.fetchBack.match(/^(\d+): step \1 compiled module and wrote its object file$/gm);
    expect(lines).toHaveLength(500);
    expect(session.runs[0].stderr).not.toContain('permission');
    expect(readdirSync(join(session.home, '.local/share/opencode/tool-output')).join()).not.toContain('spillway');
  });

  test('a line too long for the read tool comes back whole', () => {
    expect(session.seen.oneLine).toMatch(FRAME);
    expect(session.seen.oneLineBack).toContain('{"id":450,"state":"shipped"}');
  });

  test('a follow-up recalls the error, and a question its memory', () => {
    const turns = session.requests.filter(({ main }) => main).map(wordsIn);
    expect(turns.at(-3)).not.toContain(FAILURE);
    expect(turns.at(-2)).toContain(FAILURE);
    expect(turns.at(-2)).not.toContain('heron pipeline');
    expect(turns.at(-1)).toContain('heron pipeline');
  });

  test('doctor finds no fault', async () => {
    const { ok, findings } = JSON.parse((await session.cli(['doctor', 'opencode', '--json'])).stdout);
    expect(findings.filter(({ topic }) => topic.includes('fault'))).toMatchObject([{ level: 'ok' }]);
    expect(ok).toBe(true);
  });
});

describe('under strict permissions', () => {
  let ours;
  let plain;
  beforeAll(async () => {
    const scenario = {
      settings: {
        permission: {
          external_directory: 'deny',
          bash: { '*': 'ask', 'cat *': 'deny', 'grep *': 'allow', 'seq *': 'allow', 'sleep *': 'allow' },
        },
      },
      prompts: ['go'],
      steps: [
        bash('denied', 'cat app.log'),
        bash('allowed', 'grep -rn "value77 " .'),
        read('outside', '{{home}}/.spillway/config.json'),
        bash('bulky', 'seq 5000; sleep 2'),
        read('fetchBack', LAST_ARTIFACT, { offset: 7, limit: 1 }),
        bash('asked', 'touch made'),
      ],
    };
    ours = await drive({ ...scenario, before: [INSTALL] });
    plain = await drive(scenario);
  });

  test('the host decides as it does without us', () => {
    for (const { seen, runs, project } of [ours, plain]) {
      expect(seen.denied).toContain('prevents you from using this specific tool call');
      expect(seen.outside).toContain('prevents you from using this specific tool call');
      expect(seen.allowed).toBe('./big.js:77:export const value77 = 77;\n');
      expect(runs[0].stderr.match(/permission requested: [^;]*/g)).toEqual(['permission requested: bash (touch made)']);
      expect(existsSync(join(project, 'made'))).toBe(false);
    }
  });

  test('a fetch-back still works', () => {
    expect(ours.seen.fetchBack).toContain('<content>\n7: 7\n');
  });

  test('the baseline is what the host sent without us', async () => {
    const { baseline_tokens } = JSON.parse((await ours.cli(['stats', '--json'])).stdout);
    expect(baseline_tokens / estimateTokens(plain.seen.bulky)).toBeCloseTo(1, 1);
  });
});

test('after a compaction the turn carries on with the rules and the open list, and can fetch an earlier result', async () => {
  const rule = 'Never touch db/schema.sql.';
  const list = '1. Patch the parser\n2. Pin the old release\n3. Drop the feature';
  const { requests, seen } = await drive({
    before: [INSTALL, ['memory', 'save', 'birds', 'The heron API is frozen.', '-p', 'critical']],
    prompts: [`Fix the build. ${rule}`, 'Check the disk space first.'],
    aside: 'A summary of the work.',
    steps: [
      { text: `There are three ways.\n\n${list}\n\nWhich do you want?` },
      { ...bash('full', 'echo free: $((6 * 7)) GB'), promptTokens: 199_000 },
      { name: 'back', tool: 'spillway_fetch', input: { query: 'echo free' } },
    ],
  });
  expect(seen.back).toContain('free: 42 GB');
  const [summarising, after] = requests.slice(-3);
  expect([summarising.main, after.main]).toEqual([false, true]);
  expect(wordsIn(summarising)).toContain(rule);
  const restored = wordsIn(after).split('A summary of the work.')[1];
  for (const kept of [rule, ...list.split('\n')]) expect(restored).toContain(kept);
  expect(restored).toContain('The heron API is frozen.');
});

const driveLong = (scenario) =>
  drive({
    ...scenario,
    contextWindow: 74_000,
    before: [INSTALL],
    settings: { agent: { reader: { mode: 'primary', permission: { '*': 'deny', read: 'allow' } } } },
  });

describeSweep({ host: 'opencode', pathField: 'filePath', withoutTool: ['--agent', 'reader'], drive: driveLong });

test('a swept history that goes through OpenRouter holds no copy of Claude’s signed thinking', async () => {
  const { steps, files, env } = longTurn('filePath');
  const by = (model) => ['--model', model, 'carry on'];
  const routed = by('openrouter/anthropic/claude-opus-5.5');
  const turns = turnsOf(await driveLong({ steps, files, env, prompts: [routed, by(ROUTES.claude), routed] }));
  expect(JSON.stringify(turns.at(-3))).toContain('"signature":"signed"');
  expect(JSON.stringify(turns.at(-1))).toContain(': swept ');
  expect(JSON.stringify(turns.at(-1))).not.toContain('"signature":"signed"');
});
