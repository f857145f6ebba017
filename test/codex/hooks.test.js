import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { storedIds } from '../../src/artifacts/artifact-file.ts';
import { respond } from '../../src/entry/stages/respond.ts';
import { decode } from '../../src/hosts/codex/codec.ts';
import { setup } from '../../src/hosts/codex/setup.ts';
import { PLUGIN } from '../support/build-plugin.js';
import { ledgerRows } from '../support/ledger-rows.js';
import { sandbox } from '../support/sandbox.js';
import { storeOutput } from '../support/stored-output.js';

const LINES = Array.from({ length: 700 }, (_, at) => `ok ${at + 1} - totals the cart for customer ${at * 7}`).join(
  '\n',
);
const called = (call_id) => ({ type: 'function_call', call_id });
const completed = (id, exit_code, aggregated_output = LINES) => ({ item: { id, exit_code, aggregated_output } });

function afterShell(box, rows, more) {
  const record = rows.map((payload) => `${JSON.stringify({ payload })}\n`).join('');
  const payload = {
    hook_event_name: 'PostToolUse',
    session_id: 'session-1',
    cwd: box.project,
    transcript_path: box.write(join(box.root, 'rollout.jsonl'), `${record}{"payload":{"call_id":"c1"`),
    tool_name: 'Bash',
    tool_use_id: 'c1',
    tool_input: { command: 'make check' },
    tool_response: LINES,
    ...more,
  };
  return respond('codex', () => decode(payload, box.env), box.env);
}

test('the status is that of this call, among others that ran beside it', async () => {
  const rows = [called('c1'), called('c10'), completed('c1', 2), completed('c10', 0, `"c1" ${LINES}`)];
  expect((await afterShell(sandbox(), rows)).stopReason).toMatch(/^\[spillway \w+: exit 2, /);
});

test.each([
  ['a script made the call', [completed('c1', 0)], {}],
  ['the status is not recorded yet', [called('c1')], {}],
  ['the session has no record', [], { transcript_path: null }],
])('when %s, the result is stored but neither replaced nor credited', async (_when, rows, more) => {
  const box = sandbox();
  expect(await afterShell(box, rows, more)).toBeUndefined();
  expect(storedIds(box.home)).toHaveLength(1);
  expect(ledgerRows(box.home)).toEqual([]);
});

test.each(['{ "enabled": false }', '{ "holdout": 1 }'])('nothing is stored under %s', async (settings) => {
  const box = sandbox();
  box.write(join(box.home, 'config.json'), settings);
  await afterShell(box, [completed('c1', 0)]);
  expect(storedIds(box.home)).toEqual([]);
});

test('a preview is no longer than what the model asked to be sent', async () => {
  const tool_response = `Warning: truncated output (original token count: 7000)\n${LINES.slice(0, 1200)}`;
  const { stopReason } = await afterShell(sandbox(), [called('c1'), completed('c1', 1)], { tool_response });
  expect(stopReason).toContain('of 700 lines. ');
  expect(stopReason.length).toBeLessThan(tool_response.length);
});

test('a result that another hook may withhold is neither previewed nor stored', async () => {
  const box = sandbox();
  const hooks = { PostToolUse: [{ matcher: '^Bash$', hooks: [{ command: 'redact' }] }] };
  box.write(join(box.project, '.codex/hooks.json'), JSON.stringify({ hooks }));
  expect(await afterShell(box, [called('c1'), completed('c1', 0)])).toBeUndefined();
  expect(storedIds(box.home)).toEqual([]);
});

test('a store that cannot be written leaves the result alone', async () => {
  const box = sandbox();
  box.write(box.home, 'a file');
  expect(await afterShell(box, [called('c1'), completed('c1', 0)])).toBeUndefined();
  expect(await afterShell(box, [completed('c1', 0)])).toBeUndefined();
});

test('doctor explains code mode and the setting that ends it, which the install leaves alone', () => {
  const { env, project } = sandbox();
  const context = { env, cwd: project, pluginRoot: PLUGIN };
  setup.install(context);
  const said = setup.check(context).flatMap(({ topic, detail }) => (topic === 'code mode' ? [detail] : []));
  expect(said.join('\n')).toMatch(/no hook can shorten[\s\S]*model_catalog_json[\s\S]*not known whether/);
  expect(existsSync(join(env.HOME, '.codex', 'config.toml'))).toBe(false);
});

test.each([
  ['prefix_rule(pattern = ["git", "log"], decision = "forbidden")', true],
  [
    "\ufeffprefix_rule(\r\n  decision='forbidden',\r\n  pattern=['git', ['show', 'log'],],\r\n  match=['git log'],\r\n)",
    true,
  ],
  ['prefix_rule(pattern = ["git", "push"], decision = "forbidden")', false],
  ['prefix_rule(pattern = ["git"], decision = "prompt")', false],
  ['# prefix_rule(pattern = ["git"], decision = "forbidden")', false],
  ['prefix_rule(pattern = computed, decision = "forbidden")', false],
])('under the rule %j, an earlier `git log` is withheld: %s', async (rule, isDenied) => {
  const box = sandbox();
  const { id } = storeOutput(box, LINES, { subject: 'cd app\ngit log -p' });
  box.write(join(box.env.HOME, '.codex/rules/own.rules'), rule);
  box.write(join(box.env.HOME, '.codex/rules/damaged.rules'), Buffer.from([0xff, 0xfe]));
  const send = (payload) =>
    respond('codex', () => decode({ session_id: 'session-a', cwd: box.project, ...payload }, box.env), box.env);
  await send({ hook_event_name: 'UserPromptSubmit', prompt: 'Go on.' });
  const tool_input = { command: `cat ${box.home}/artifacts/${id}.json` };
  const reply = await send({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input });
  expect(reply?.hookSpecificOutput.permissionDecision === 'deny').toBe(isDenied);
});

test.each([
  ['config.toml', '[[hooks.PostToolUse]]\r\nmatcher = "Bash"\r\n[[hooks.PostToolUse.hooks]]\r\ncommand = "redact"', 0],
  [
    'plugins/cache/shop/guard/1.0/hooks/hooks.json',
    '{"hooks": {"PostToolUse": [{"hooks": [{"command": "redact"}]}]}}',
    0,
  ],
  ['config.toml', '[hooks.state."a:post_tool_use:0:0"]\ntrusted_hash = "b"', 1],
])('with %s holding %j, %d results are stored', async (name, text, count) => {
  const box = sandbox();
  box.write(join(box.env.HOME, '.codex', name), text);
  await afterShell(box, [called('c1'), completed('c1', 0)]);
  expect(storedIds(box.home)).toHaveLength(count);
});
