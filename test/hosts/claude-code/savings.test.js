import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { noisyLog } from '../../support/claude-code.js';
import { CLIENTS, drive } from './drive.js';

const RUN_TESTS = { tool: 'Bash', input: { command: 'sh run-tests.sh' } };
const cache = (read, written) => ({ cache_read_input_tokens: read, cache_creation_input_tokens: written });
const SESSION = {
  files: { 'test.log': noisyLog(500), 'run-tests.sh': 'cat test.log' },
  settings: { permissions: { allow: ['Bash'] } },
  steps: [
    { ...RUN_TESTS, usage: cache(0, 20_000) },
    { tool: 'Bash', input: { command: 'echo next' }, usage: cache(20_000, 15_000) },
    { text: 'done', usage: cache(35_000, 100) },
  ],
};
const json = async (session, ...args) => JSON.parse((await session.cli([...args, '--json'])).stdout);

describe.each([CLIENTS.current, CLIENTS.noMods])('%s', (client) => {
  test('a replacement that reached the model is confirmed and priced', async () => {
    const session = await drive(SESSION, client);
    expect(session.toolResults[0].seen).toContain('[spillway ');
    const { saved_tokens, bill } = await json(session, 'stats');
    expect(saved_tokens).toBeGreaterThan(3000);
    expect(bill).toMatchObject({ sessions: 1, confirmed: 1, dropped: 0, unpriced_requests: 0 });
    expect(bill.saved_usd).toBeGreaterThan(0);
  });
});

test('a replacement inside a subagent is confirmed in the subagent’s transcript', async () => {
  const input = {
    description: 'Run tests',
    prompt: 'RUN-THE-SUITE',
    subagent_type: 'general-purpose',
    run_in_background: false,
  };
  const steps = [{ tool: 'Agent', input }, { text: 'done' }];
  const session = await drive({
    ...SESSION,
    steps,
    branches: { 'RUN-THE-SUITE': [RUN_TESTS, { text: 'one failed' }] },
  });
  expect((await json(session, 'stats')).bill).toMatchObject({ confirmed: 1, dropped: 0 });
});

test('a replacement that another hook overrode earns nothing', async () => {
  const restore = `const { tool_response } = JSON.parse(require('fs').readFileSync(0, 'utf8'));
    const hookSpecificOutput = { hookEventName: 'PostToolUse', updatedToolOutput: tool_response };
    setTimeout(() => console.log(JSON.stringify({ hookSpecificOutput })), 4000);`;
  const hooks = { PostToolUse: [{ hooks: [{ type: 'command', command: 'node {{project}}/restore.cjs' }] }] };
  const files = { ...SESSION.files, 'restore.cjs': restore };
  const session = await drive({ ...SESSION, files, args: ['--settings', JSON.stringify({ hooks })] }, CLIENTS.noMods);
  expect(session.toolResults[0].seen).not.toContain('[spillway ');
  expect(await json(session, 'stats')).toMatchObject({ saved_tokens: 0, bill: { confirmed: 0, dropped: 1 } });
});

test('replaying a session without Spillway foretells what it saves with it', async () => {
  const [plain, live] = [await drive({ ...SESSION, pluginDir: [] }), await drive(SESSION)];
  const replayed = await json(plain, 'replay', join(plain.root, 'home'));
  const recorded = await json(live, 'stats', '--by-op');
  expect(replayed).toMatchObject({ requests: 3, shortened: 1 });
  const spills = recorded.groups.find(({ key }) => key === 'spill');
  expect(replayed.saved_tokens / spills.saved_tokens).toBeCloseTo(1, 1);
  for (const lever of ['shortening', 'deferred_tools'])
    expect(replayed.saved_usd_by_lever[lever] / recorded.bill.saved_usd_by_lever[lever], lever).toBeCloseTo(1, 1);
  expect(replayed.saved_usd / recorded.bill.saved_usd).toBeCloseTo(1, 1);
});

test('a job’s summary has the cost that was billed, with a transcript or without', async () => {
  const cost = async (args) => {
    const session = await drive({ ...SESSION, args });
    const { stdout } = await session.cli(['stats', '--markdown']);
    const [, paid, saved] = /^\| 1 \| \$(\S+) \| \S+ \| \$(\S+) /m.exec(stdout).map(Number);
    expect(paid).toBeCloseTo(session.events.findLast(({ type }) => type === 'result').total_cost_usd, 2);
    expect(stdout.includes('kept no transcript')).toBe(args.length > 0);
    return saved;
  };
  const [whole, least] = [await cost([]), await cost(['--no-session-persistence'])];
  expect(least).toBeGreaterThan(0);
  expect(least).toBeLessThanOrEqual(whole);
});
