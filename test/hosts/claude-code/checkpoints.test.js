import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ledgerRows } from '../../support/ledger-rows.js';
import { CLIENTS, drive } from './drive.js';
import { textOf } from './rig/mock-api.mjs';

const RULE = 'Leave db/schema.sql alone.';
const REQUEST = 'Do three things: 1) add refunds, 2) round half cents up, 3) document the webhook.';
const LIST = `1. Should refunds go back to the card? I recommend yes.
2. Do we keep the old endpoint? I recommend dropping it.
3. Which queue do we use, SQS or Redis? I recommend Redis.`;
const FORK = 'Write its checkpoint now';
const CORRECTION = 'The checkpoint below was refused';
const FULL = { input_tokens: 990_000 };
const DONE = { text: 'Done.' };

const bash = (command, usage) => ({ tool: 'Bash', input: { command }, usage });
const checkpoint = (rules) =>
  `## Rules in force\n${rules}\n## Goal, plan and next action\nNext action: add $HOME {a,b} refunds\n## Manifest\n- read \`notes.md\`: the plan`;
const save = (rules) => bash(`spillway checkpoint save <<'CHECKPOINT'\n${checkpoint(rules)}\nCHECKPOINT`);
const textIn = ({ body }) => body.messages.map((message) => textOf(message.content)).join('\n');
const lanesOf = ({ requests }) => requests.map(({ lane }) => lane);
const noticesOf = ({ events }) => events.filter(({ subtype }) => subtype === 'ui_log').map(({ text }) => text);
const listed = async ({ cli }) => JSON.parse((await cli(['checkpoint', 'list', '--json'])).stdout);
const files = { 'notes.md': '# Plan\nRefunds first.\n' };

describe.each([CLIENTS.current, CLIENTS.noMods])('%s', (client) => {
  test('three forced compactions each carry a rule, a request and an unanswered list word for word', async () => {
    const round = [bash('echo a'), bash('echo b'), bash('echo c', FULL), DONE];
    const run = await drive(
      {
        prompt: [`${RULE} We start today.`, REQUEST, 'Look at the logs first', 'And the tests', 'And the docs'],
        steps: [DONE, { text: `Some questions:\n\n${LIST}` }, ...round, ...round, ...round],
        env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '200000' },
      },
      client,
    );
    const { requests } = run;
    const summaries = [...requests.keys()].filter((at) => requests[at].lane === 'compact');
    expect(summaries).toHaveLength(3);
    for (const at of summaries) {
      const instructions = textOf(requests[at].body.messages.findLast(({ role }) => role === 'user').content);
      expect(instructions).not.toMatch(/^Additional Instructions:/m);
      const after = textIn(requests[at + 1]);
      expect(after).toContain('Scripted summary.');
      for (const kept of [RULE, REQUEST, LIST]) expect(after.split(kept)).toHaveLength(2);
    }
    expect(await listed(run)).toHaveLength(3);
  });

  test('a save that drops a rule is refused, and the mended one is used for the compaction', async () => {
    const hasMods = client !== CLIENTS.noMods;
    const run = await drive(
      {
        files,
        prompt: [`Add refunds. ${RULE}`, '/spillway:save', hasMods ? { waitMs: 8000 } : '/compact', 'Go on'],
        steps: [DONE, bash('spillway checkpoint template'), save('None.'), save(`- "${RULE}" (project)`), DONE, DONE],
      },
      client,
    );
    const [template, refused, saved] = run.toolResults;
    expect(template.prompted).toBe(false);
    expect(run.sent.at(-1)).not.toContain('seven headings');
    expect(template.seen).toContain(`carries or marks each of these rules:\n- “${RULE}”`);
    expect(refused).toMatchObject({ isError: true, prompted: false });
    expect(refused.seen).toMatch(/refused.*dropped.*Leave db\/schema\.sql alone/s);
    expect(saved).toMatchObject({ isError: false, prompted: false });
    expect(lanesOf(run)).toEqual(['main', 'main', 'main', 'main', 'main', 'compact', 'main']);
    const [only, ...others] = await listed(run);
    expect([only.writer, only.next, others]).toEqual(['save', 'add $HOME {a,b} refunds', []]);
    expect(textIn(run.requests.at(-1))).toContain(only.path);
  });
});

test('a fork that drops a rule is corrected, and charged', async () => {
  const run = await drive({
    files,
    env: { SPILLWAY_CHECKPOINTS_FORK: 'warm' },
    setup: 'mkdir -p ~/.spillway; echo Keep ticket numbers. > ~/.spillway/checkpoint-profile.md',
    prompt: [`Add refunds. ${RULE}`, 'Go on', '/compact keep the prices', 'Go on'],
    steps: [DONE, { ...DONE, usage: { cache_read_input_tokens: 100_000 } }],
    branches: {
      [FORK]: [{ text: checkpoint('None.') }],
      [CORRECTION]: [{ text: checkpoint(`- "${RULE}"`) }],
    },
    lingerMs: 4000,
  });
  expect(textIn(run.requests.find(({ lane }) => lane === CORRECTION))).toMatch(/dropped.*\n- “Leave db/);
  expect(textIn(run.requests.find(({ lane }) => lane === 'compact'))).toMatch(
    /Additional Instructions:\s+keep the prices\s+Keep ticket numbers/,
  );
  expect(run.sent.at(-1)).not.toContain('Keep ticket numbers');
  const [{ path }] = await listed(run);
  expect(readFileSync(path, 'utf8')).toMatch(/writer: fork\n.*\nattempts: 2\n/);
  expect(noticesOf(run).join()).toMatch(/written by a fork.*notes\.md \d+/s);
  const forks = ledgerRows(run.home).filter(({ op }) => op === 'fork');
  expect(forks).toHaveLength(2);
  expect(forks[0].usage.output).toBeGreaterThan(0);
  expect(forks[0].usage.cacheRead + forks[0].usage.input).toBeGreaterThan(0);
});

test('autoRehydrate reads the checkpoint back', async () => {
  const run = await drive({
    files,
    env: { SPILLWAY_AUTO_REHYDRATE: 'always' },
    prompt: [`Add refunds. ${RULE}`, 'Go on', '/compact'],
    steps: [
      { tool: 'Read', input: { file_path: '{{project}}/notes.md' } },
      DONE,
      DONE,
      bash('spillway checkpoint rehydrate --auto'),
      DONE,
    ],
    lingerMs: 8000,
  });
  expect(lanesOf(run)).toEqual(['main', 'main', 'main', 'compact', 'main', 'main']);
  expect(run.toolResults[1].prompted).toBe(false);
  expect(run.toolResults[1].seen).toMatch(/Leave db.*Load these.*notes\.md/s);
});

test.each([
  { SPILLWAY_DISABLED: '1' },
  { SPILLWAY_ENABLED: 'false' },
  { SPILLWAY_HOLDOUT: '1' },
  { SPILLWAY_HOME: '{{project}}/notes.md/home' },
])('with %o a compaction goes ahead as if we were absent', async (env) => {
  const run = await drive({ files, env, prompt: [RULE, 'Go on', '/compact', 'Go on'] });
  expect(lanesOf(run)).toEqual(['main', 'main', 'compact', 'main']);
  expect(textIn(run.requests[2])).not.toMatch(/^Additional Instructions:/m);
  expect(run.sent.at(-1)).not.toContain('[spillway');
});
