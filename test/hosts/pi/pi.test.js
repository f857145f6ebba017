import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { noisyLog } from '../../support/claude-code.js';
import { hasHistory, RELEASES, release } from '../claude-code/release.js';
import { installClient } from '../support/client.js';
import { playIsolated } from '../support/isolate.js';
import { node24 } from '../support/node-24.js';
import { expectTranscriptsRead } from '../support/own-usage.js';
import { FAILURE, LAST_ARTIFACT, PROJECT, wordsIn } from '../support/project.js';
import { providers } from '../support/providers.js';
import { describeSweep, longTurn, ROUTES, turnsOf } from '../support/sweep-scene.js';

const INSTALL = ['install', 'pi'];
const LAST_ID = '<<^\\[spillway (\\w{8}): exit>>';
const bash = (name, command, more) => ({ name, tool: 'bash', input: { command, ...more } });
const read = (name, path, more) => ({ name, tool: 'read', input: { path, ...more } });

const sessions = [];
afterAll(() => {
  for (const session of sessions) session.remove();
});

async function drive(scenario) {
  const node = await node24();
  const env = { PATH: `${dirname(node)}${delimiter}${process.env.PATH}` };
  const modules = await installClient(new URL('.', import.meta.url), { env });
  const player = new URL('player.js', import.meta.url);
  sessions.push(await playIsolated(player, { modules, files: PROJECT, before: [INSTALL], ...scenario }, { node }));
  return sessions.at(-1);
}

describe('a session', () => {
  let session;
  beforeAll(async () => {
    session = await drive({
      settings: { defaultTools: ['+codemode'] },
      before: [INSTALL, ['memory', 'save', 'deploys', 'Deploys to staging go through the heron pipeline.']],
      prompts: [
        'build it',
        'show me the error from the failed build',
        ['--tools', 'read,bash', 'how do staging deploys work?'],
      ],
      steps: [
        bash('small', 'echo hello'),
        bash('success', 'sh build.sh 3000 0'),
        { name: 'fetchBack', tool: 'spillway_fetch', input: { id: LAST_ID, lines: '400-699' } },
        bash('timeout', 'sh build.sh 2500 0; sleep 60', { timeout: 3 }),
        read('log', 'app.log'),
        read('source', 'big.js'),
        {
          name: 'script',
          tool: 'codemode',
          input: {
            code: 'return JSON.stringify(await tools.bash({ command: "sh build.sh 3000 0" })).includes("[spillway")',
          },
        },
        { name: 'mask', tool: 'write', input: { path: 'a.env', content: 'DB_PASSWORD=[masked#0a1b2c3d]' } },
        bash('failure', 'sh build.sh 4000 3'),
        { text: 'The build fails.' },
        { text: 'There it is.' },
        bash('withoutTool', 'sh build.sh 3100 0'),
        read('readBack', LAST_ARTIFACT, { offset: 7, limit: 1 }),
      ],
    });
  });

  test('a small result and a source file pass untouched', () => {
    expect(session.seen.small).toBe('hello\n');
    expect(session.seen.source).toBe(PROJECT['big.js']);
  });

  test('a success is shortened from the whole output, not from what the host kept', () => {
    expect(session.seen.success).toMatch(/^\[spillway \w{8}: exit 0, \d+ of 3001 lines. More: spillway_fetch/);
    expect(session.seen.success).toContain('Build finished');
    expect(session.seen.success.length).toBeLessThan(12_000);
  });

  test('a failure keeps its ending and its status, and a timeout says so', () => {
    expect(session.seen.failure).toMatch(/^\[spillway \w{8}: exit 3, \d+ of 4001 lines/);
    expect(session.seen.failure).toMatch(new RegExp(`${FAILURE}\\s+Command exited with code 3$`));
    expect(session.seen.timeout).toMatch(/^\[spillway \w{8}: \d+ of 2501 lines[\s\S]*timed out after 3 seconds$/);
  });

  test('a file that the host sends whole stays whole, and so does what a script gets', () => {
    expect(session.seen.log).toBe(PROJECT['app.log']);
    expect(session.seen.script).toMatch(/\bfalse\b/);
  });

  test('hidden lines come back through our tool, or through read where the user left the tool out', () => {
    expect(session.seen.fetchBack.match(/step \d+ compiled module/g)).toHaveLength(300);
    expect(session.seen.readBack).toContain('step 7 compiled module');
  });

  test('a mask is not written into a file', () => {
    expect(session.seen.mask).toContain('repeat this call unchanged');
    expect(existsSync(join(session.project, 'a.env'))).toBe(false);
  });

  test('a follow-up recalls the error, and a question its memory', () => {
    const turns = session.requests.filter(({ main }) => main).map(wordsIn);
    expect(turns.at(-5)).not.toContain(FAILURE);
    expect(turns.at(-4)).toContain(FAILURE);
    expect(turns.at(-4)).not.toContain('heron pipeline');
    expect(turns.at(-1)).toContain('heron pipeline');
  });

  test('its transcript gives its usage, and confirms what was shortened', () => expectTranscriptsRead('pi', session));

  test('doctor finds no fault', async () => {
    const { ok, findings } = JSON.parse((await session.cli(['doctor', 'pi', '--json'])).stdout);
    expect(findings.filter(({ topic }) => topic.includes('fault'))).toMatchObject([{ level: 'ok' }]);
    expect(ok).toBe(true);
  });
});

test('after a compaction the turn carries on with the rules, the open list and critical memories', async () => {
  const rule = 'Never touch db/schema.sql.';
  const list = '1. Patch the parser\n2. Pin the old release\n3. Drop the feature';
  const { requests } = await drive({
    settings: { compaction: { keepRecentTokens: 10 } },
    before: [INSTALL, ['memory', 'save', 'birds', 'The heron API is frozen.', '-p', 'critical']],
    prompts: [`Fix the build. ${rule}`, 'Check the disk space first.', 'Go on.'],
    aside: 'A summary of the work.',
    steps: [
      { text: `There are three ways.\n\n${list}\n\nWhich do you want?` },
      { ...bash('full', 'seq 40'), promptTokens: 199_000 },
    ],
  });
  const turns = requests.filter(({ main }) => main);
  expect(turns).toHaveLength(4);
  const [after, resumed] = turns.slice(-2);
  const restored = wordsIn(after).split('A summary of the work.').at(-1);
  for (const kept of [rule, ...list.split('\n'), 'The heron API is frozen.']) expect(restored).toContain(kept);
  expect(resumed.body.messages.slice(0, after.body.messages.length)).toEqual(after.body.messages);
});

describeSweep({
  host: 'pi',
  pathField: 'path',
  withoutTool: ['--tools', 'read,bash'],
  drive: (scenario) => drive({ ...scenario, contextWindow: 88_000 }),
});

test.skipIf(!hasHistory).each([ROUTES.claude, ROUTES.gpt, 'mock/m'])(
  'after an upgrade from 0.2.0, a swept session with %s leads to its text, and memories and settings hold',
  async (model) => {
    const { repository } = await release(RELEASES['0.2.0']);
    const spillway = (args) => `node '${repository}/hooks/dist/cli.cjs' ${args}`;
    const install = (commit) => `git -C '${repository}' checkout -q ${commit}; ${spillway('install pi')}`;
    const commands = [
      "memory save deploys 'Deploys to staging go through the heron pipeline.'",
      'settings set longSessions.keepRecent 2',
      "settings set leaveAlone 'make check'",
    ];
    const { file, steps: before, files } = longTurn('path');
    // Only the last reply nears the summary: 0.2.0 also sweeps inside a turn, and providers refuse that request.
    before.at(-1).promptTokens = 70_000;
    const after = [
      { text: 'Carried on.' },
      { name: 'fetch', tool: 'spillway_fetch', input: { id: '<<(\\w{8}): swept \\S*beta>>', grep: 'beta77 ' } },
      file('blind', 'write', 'alpha.js', { content: 'blind' }),
      file('stub', 'write', 'copy.js', { content: '<<(\\[spillway \\w{8}: swept \\S*beta.*\\])>>' }),
      bash('leftAlone', 'make check'),
      bash('shortened', 'make test'),
      { text: 'Finished.' },
    ].map((step) => ({ ...step, promptTokens: 12_000 }));
    const session = await drive({
      model,
      contextWindow: 90_000,
      files: { ...files, Makefile: `${files.Makefile}check test:\n\t@cat run.txt\n`, 'run.txt': noisyLog(500) },
      before: [],
      prompts: [
        { bash: [install('main~'), ...commands.map(spillway)].join('\n') },
        'work',
        // 0.2.0 sends GPT's items without their reasoning, which is refused until the upgrade.
        model === ROUTES.gpt ? { mayFail: 'carry on' } : 'carry on',
        { bash: install('main') },
        'how do staging deploys work?',
      ],
      steps: [...before, ...after],
    });
    const { seen, project } = session;
    const [swept, resumed] = turnsOf(session).slice(before.length);
    expect(JSON.stringify(swept)).not.toContain('beta450 =');
    expect(providers.resultsIn(resumed)).toEqual(providers.resultsIn(swept));
    expect(JSON.stringify(resumed)).toContain('heron pipeline');
    expect(seen.fetch).toContain('export const beta77 = ');
    expect(seen.blind).toContain('Read it again');
    expect(seen.stub).toContain('repeat this call unchanged');
    expect(existsSync(join(project, 'copy.js'))).toBe(false);
    expect(seen.leftAlone).toBe(noisyLog(500));
    expect(seen.shortened).toMatch(/^\[spillway \w{8}: exit 0/);
    expect(JSON.parse((await session.cli(['doctor', 'pi', '--json'])).stdout).ok).toBe(true);
  },
);
