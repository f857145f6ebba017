import { afterAll, beforeAll, expect, test } from 'vitest';
import { FAKE_RTK } from '../../support/fake-rtk.js';
import { node24 } from '../support/node-24.js';
import { expectTranscriptsRead } from '../support/own-usage.js';
import { FAILURE, FRAME, LAST_ARTIFACT, PAGE, PROJECT, wordsIn } from '../support/project.js';
import { drive, exec, read, viaToolCall } from './drive.js';

const MARKED = /<<<EXTERNAL_UNTRUSTED_CONTENT id="(\w+)">>>([\s\S]*)<<<END_EXTERNAL_UNTRUSTED_CONTENT id="\1">>>/;
const TOKEN_SAVER_SETTINGS = {
  enabled: true,
  defaultWebFetchChars: 12000,
  execRewriteBackend: 'rtk-then-head',
  execRewriteScope: 'readOnly',
  execRewriteRtkBinary: '{{project}}/rtk',
  execRewriteRtkTimeoutMs: 5000,
  captureMaxLines: 10_000,
  readOnlyExecMaxLines: 200,
  maxInlineChars: 12000,
  previewHeadChars: 1600,
  previewTailChars: 600,
  enablePromptRecall: true,
  recallLimit: 3,
  recallMinScore: 4,
  maxStoredArtifacts: 200,
  summaryLineBudget: 8,
  maxRecallChars: 5000,
  autoLimitReadByDefault: true,
  defaultReadLimit: 400,
};

let session;
let seen;
afterAll(() => session?.remove());
beforeAll(async () => {
  session = await drive({
    files: { ...PROJECT, rtk: FAKE_RTK },
    pages: { '/handbook': PAGE.replace('Paragraph 400 ', 'The kestrel valve opens at dusk. ') },
    plugins: { entries: { spillway: { config: TOKEN_SAVER_SETTINGS } } },
    script: [
      { shell: 'chmod +x rtk' },
      { spillway: ['install', 'openclaw'] },
      { spillway: ['memory', 'save', 'deploys', 'Deploys to staging go through the heron pipeline.'] },
      { spillway: ['memory', 'save', 'schema', 'The schema is frozen.', '-p', 'critical'] },
      { openclaw: ['approvals', 'allowlist', 'add', '/usr/bin/grep'] },
      { gateway: 'build it' },
      { gateway: 'show me the error from the failed build' },
      { gateway: 'how do staging deploys work?' },
      { gateway: 'what did the page say about the kestrel valve?' },
      { spillway: ['doctor', 'openclaw', '--json'] },
      { chat: '/exec security=allowlist ask=off search the code' },
      { shell: 'echo { > spillway.config.json' },
      { gateway: 'build it again' },
    ],
    steps: [
      exec('success', 'sh build.sh 1000 0'),
      read('fetchBack', LAST_ARTIFACT, { offset: 400, limit: 500 }),
      exec('timeout', 'sh build.sh 900 0; sleep 60', { timeoutSeconds: 3 }),
      exec('rtk', 'git status'),
      exec('runaway', 'seq 1 999999999'),
      exec('noMatch', 'find absent'),
      read('log', 'app.log'),
      read('source', 'big.js'),
      viaToolCall('page', 'web_fetch', { url: '{{api}}/handbook' }),
      read('pageBack', LAST_ARTIFACT, { offset: 300, limit: 2 }),
      viaToolCall('nested', 'exec', { command: 'sh build.sh 2000 5' }),
      exec('longFailure', 'sh build.sh 3000 3'),
      ...Array(4).fill({ text: 'Done.' }),
      exec('tightened', 'grep -rn value77 big.js'),
      exec('tightenedMiss', 'cat app.log'),
      { text: 'Done.' },
      exec('despiteFault', 'sh build.sh 3001 7'),
    ],
  });
  seen = session.seen;
});

const turnFor = (prompt) => session.requests.map(wordsIn).find((words) => words.includes(prompt));

test('its transcript gives its usage, and confirms what was shortened', async () => {
  // The last turn left the project's settings broken.
  await expectTranscriptsRead('openclaw', { ...session, project: session.home }, await node24());
});

test('a success is shortened in the live turn', () => {
  expect(seen.success).toMatch(/^\[spillway \w{8}: exit 0, \d+ of 1001 lines/);
  expect(seen.success).toContain('Build finished');
  expect(seen.success.length).toBeLessThan(12_000);
});

test('a fetch-back is exact, and is not shortened again', () => {
  const steps = [...seen.fetchBack.matchAll(/^ "step (\d+) compiled/gm)].map(([, number]) => Number(number));
  expect(steps).toEqual(Array.from({ length: 500 }, (_, at) => 400 + at));
});

test('a failure past 100,000 characters keeps its ending and status, also behind tool_call', () => {
  expect(seen.longFailure).toMatch(/^\[spillway \w{8}: exit 3, \d+ of 3001 lines\. /);
  expect(seen.nested).toMatch(/^\[spillway \w{8}: exit 5, \d+ of 2001 lines\. /);
  for (const preview of [seen.longFailure, seen.nested]) expect(preview).toContain(FAILURE);
});

test('it keeps them when the pipeline fails, too', () => {
  expect(seen.despiteFault).toMatch(/^step 1 compiled/);
  expect(seen.despiteFault).toContain(`${FAILURE}\n\n(Command exited with code 7)`);
});

test('a command that timed out still says so', () => {
  expect(seen.timeout).toMatch(FRAME);
  expect(seen.timeout).toContain('Command timed out after 3 seconds');
});

test('RTK gets a command that it knows, and the cap stops a runaway and keeps a status', () => {
  expect(seen.rtk).toMatch(/^\(filtered by rtk\)\n/);
  expect(seen.runaway).toContain('partial: stopped at the capture limit');
  expect(seen.noMatch).toContain('(Command exited with code 1)');
});

test('under /exec security=allowlist, nothing is rewritten', () => {
  expect(seen.tightened).toContain('77:export const value77 = 77;');
  expect(seen.tightenedMiss).toContain('allowlist miss');
});

test('a log is shortened, and a source file is paged as autoLimitReadByDefault asks', () => {
  expect(seen.log).toMatch(FRAME);
  expect(seen.source).toMatch(/value400 = 400;\n\n\[spillway \w{8}: 400 of 900 lines/);
});

test('a page stays inside untrusted markers in its preview, its fetch-back and its recall', () => {
  expect(seen.page).toMatch(FRAME);
  expect(seen.page).toContain('SECURITY NOTICE');
  expect(MARKED.exec(seen.page)[2]).toContain('Paragraph 1 of');
  expect(seen.page.replace(MARKED, '')).not.toContain('Paragraph');
  expect(MARKED.exec(seen.pageBack)[2]).toContain('Paragraph 300 of');
  expect(MARKED.exec(turnFor('about the kestrel valve?'))[2]).toContain('opens at dusk');
});

test('a follow-up recalls the error, a question its memory, and every turn has the critical one', () => {
  const [first, followUp, question] = ['build it', 'show me the error', 'how do staging'].map(turnFor);
  expect(first).not.toMatch(/spillway recall|heron/);
  expect(followUp).toContain(FAILURE);
  expect(question).toContain('heron pipeline');
  for (const turn of [first, followUp, question]) expect(turn.match(/The schema is frozen/g)).toHaveLength(1);
});

test('doctor finds every part active, with all of Token Saver’s settings', () => {
  const { findings } = JSON.parse(session.outcomes.find(({ stdout }) => stdout?.includes('"findings"')).stdout);
  expect(findings.filter(({ topic }) => /openclaw|faults/.test(topic))).toMatchObject(
    ['openclaw plugin', 'openclaw previews', 'openclaw rewrite', 'openclaw recall', 'faults'].map((topic) => ({
      topic,
      level: 'ok',
    })),
  );
});
