import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ledgerRows } from '../../support/ledger-rows.js';
import { MEMORIES, PROJECT, PROMPTS } from '../support/hooked-scene.js';
import { playIsolated } from '../support/isolate.js';
import { expectTranscriptsRead } from '../support/own-usage.js';
import { textOf } from './responses.js';

const PLAYER = new URL('player.js', import.meta.url);
const INSTALL = ['install', 'codex'];
/** Both are bundled with the client: the one model that calls tools directly, and one that has only code mode. */
const MODELS = { direct: 'gpt-5.5', codeMode: 'gpt-6.2-sol' };
const rule = (pattern, decision) => `prefix_rule(pattern = ${JSON.stringify(pattern)}, decision = "${decision}")\n`;
const RULES = rule(['cat'], 'forbidden') + rule(['git', 'log'], 'prompt') + rule(['mkdir'], 'allow');
const USER = { files: PROJECT, homeFiles: { '.codex/rules/own.rules': RULES } };

const direct = (name, cmd, more) => ({ name, tool: 'exec_command', input: { cmd, ...more } });
const scripted = (name, cmd, more) => ({
  name,
  tool: 'exec',
  input: `const r = await tools.exec_command(${JSON.stringify({ cmd, ...more })}); text('status ' + r.exit_code + '\\n' + r.output);`,
});
const added = ({ body }) =>
  body.input
    .filter(({ role }) => role === 'developer')
    .map(({ content }) => textOf(content))
    .join('\n');

function session(model, shell, ownSteps) {
  const played = {};
  beforeAll(async () => {
    const steps = [
      shell('success', 'node suite.js 600 0'),
      ...ownSteps,
      shell('failure', 'node suite.js 4000 7'),
      shell('denied', 'cat secret.txt'),
      shell('asked', 'git log'),
      shell('allowed', 'mkdir -v made-by-rule'),
      shell('headed', 'mkdir -v made-with-head | head -n 5'),
      shell('sandboxed', 'touch made'),
      { text: 'It fails.' },
    ];
    const scenario = { ...USER, model, commands: [INSTALL, ...MEMORIES], prompts: PROMPTS, steps };
    Object.assign(played, await playIsolated(PLAYER, scenario));
    played.ledger = ledgerRows(join(played.home, '.spillway'));
  });
  afterAll(() => played.remove?.());

  test('permissions and the sandbox decide as without us', () => {
    expect(played.seen.denied).toMatch(/policy forbids/);
    expect(played.seen.asked).toMatch(/approval request failed/);
    expect(played.seen.allowed).toContain('created directory');
    expect(played.seen.sandboxed).toContain('Read-only file system');
  });

  test('a cap would cost a command its allow rule, which is why there is none', () => {
    expect(played.seen.headed).toContain('Read-only file system');
  });

  test('memories reach the first request, and a follow-up gets a recall', () => {
    expect(added(played.requests[0])).toContain('Never edit db/schema.sql by hand.');
    expect(added(played.requests[0])).toContain('make ship-blue');
    expect(added(played.requests.at(-1))).toMatch(/\[spillway recall: [\s\S]*checksum mismatch/);
    expect(added(played.requests.at(-1)).match(/Never edit db\/schema\.sql/g)).toHaveLength(1);
  });

  test('doctor sees that the hooks ran, and the client has no complaint about them', () => {
    expect(played.turns[0].stderr).not.toMatch(/hooks\.json|hook: \w+ Failed/);
    expect(played.doctor.ok).toBe(true);
    expect(played.doctor.findings).toContainEqual(expect.objectContaining({ level: 'ok', topic: 'codex hooks' }));
  });
  return played;
}

describe('with direct tools', () => {
  const wide = `node -e "for (let n = 0; n < 900; n++) console.log('Error: ' + Array.from({ length: 19 }, (_, at) => String.fromCodePoint(0x4e00 + (n * 131 + at * at * 17) % 9000)).join(''))"`;
  const run = session(MODELS.direct, direct, [
    direct('fetched', 'sed -n 100,550p <<More: read (\\S+)\\]>>'),
    direct('cutForModel', 'node suite.js 1200 0'),
    direct('fetchedMiddle', 'sed -n 600p <<More: read (\\S+)\\]>>'),
    direct('wide', wide),
  ]);

  test('its transcript gives its usage, and confirms what was shortened', async () => {
    await expectTranscriptsRead('codex', run);
  });

  test('a success is shortened', () => {
    expect(run.seen.success).toMatch(/^\[spillway \w{8}: exit 0, \d+ of 601 lines[\s\S]*600 passing$/);
    expect(run.seen.success.length).toBeLessThan(4000);
  });

  test('a failure keeps its ending and status, and says that the client cut it', () => {
    expect(run.seen.failure).toMatch(/^\[spillway \w{8}: exit 7, .*partial: Codex cut the middle/);
    expect(run.seen.failure).toMatch(/ledger checksum mismatch in .* shard 41$/);
  });

  test('hidden lines come back in one step and whole, even those the client would have cut', () => {
    const numbers = Array.from(run.seen.fetched.matchAll(/cart case (\d+) /g), ([, number]) => Number(number));
    expect(numbers).toEqual(Array.from({ length: 451 }, (_, at) => at + 100));
    expect(run.seen.cutForModel).toMatch(/^\[spillway \w{8}: exit 0, \d+ of 1201 lines\. /);
    expect(run.seen.fetchedMiddle).toContain('cart case 600 ');
  });

  test('a preview of wide characters is not cut again', () => {
    expect(run.seen.wide).toMatch(/^\[spillway /);
    expect(run.seen.wide).not.toContain('truncated');
  });

  test('the ledger measures against what the client would have sent, and charges each fetch-back', () => {
    const [whole, cut, , larger] = run.ledger.filter(({ op }) => op === 'spill').map(({ baseline }) => baseline);
    expect(cut).toBeLessThan(whole * 1.7);
    expect(larger).toBeLessThan(cut * 1.1);
    expect(run.ledger.filter(({ op }) => op === 'fetch-back')).toHaveLength(2);
  });
});

describe('in code mode', () => {
  const run = session(MODELS.codeMode, scripted, [
    scripted('listed', 'node {{plugin}}/dist/cli.cjs list --json'),
    scripted('fetched', 'sed -n 300p {{home}}/.spillway/artifacts/<<id.: ?.([a-z0-9]{8})>>.json'),
  ]);

  test('a script gets its result and status untouched, and no saving is credited', () => {
    expect(run.seen.success.match(/cart case/g)).toHaveLength(600);
    expect(run.seen.failure).toMatch(/status 7\n[\s\S]*shard 41/);
    expect(run.ledger.filter(({ baseline }) => baseline > 0)).toEqual([]);
  });

  test('what was stored can be read from the sandbox, at a charge', () => {
    expect(run.seen.fetched).toContain('cart case 300 ');
    expect(run.ledger.filter(({ op }) => op === 'fetch-back')).toHaveLength(1);
  });
});

test.each([
  ['direct tools', MODELS.direct, direct],
  ['code mode', MODELS.codeMode, scripted],
])('RTK on request keeps the other arguments and approves nothing, with %s', async (_name, model, shell) => {
  const run = await playIsolated(PLAYER, {
    files: PROJECT,
    homeFiles: {
      '.codex/rules/own.rules': rule(['rtk', 'git'], 'prompt'),
      '.spillway/config.json': { execRewriteUnchecked: true, execRewriteBackend: 'rtk' },
    },
    model,
    rtk: true,
    commands: [INSTALL],
    prompts: ['Look around.'],
    steps: [shell('rewritten', 'ls -R', { workdir: 'sub', login: false }), shell('asked', 'git log')],
  });
  onTestFinished(run.remove);
  expect(run.seen.rewritten).toMatch(/filtered by rtk\)\n\.:\ninner\.txt/);
  expect(run.seen.asked).toMatch(/approval request failed/);
});

test('until the hooks are trusted nothing changes, and doctor says what to do', async () => {
  const run = await playIsolated(PLAYER, {
    files: PROJECT,
    model: MODELS.direct,
    trusted: false,
    commands: [INSTALL],
    prompts: ['Run the suite.'],
    steps: [direct('success', 'node suite.js 600 0')],
  });
  onTestFinished(run.remove);
  expect(run.seen.success.match(/cart case/g)).toHaveLength(600);
  expect(JSON.stringify(run.doctor)).toContain('type /hooks');
});
