import { expect, test } from 'vitest';
import { fakeClient } from '../../support/fake-engine.js';
import { sandbox } from '../../support/sandbox.js';

const ALLOW = { decision: 'allow' };
const UNKNOWN = { decision: 'ask' };
const WALK = 'du -a .';
const call = (command) => ({ tool: 'Bash', tool_use_id: 'toolu_1', command });
const question = (command) => ({ tool: 'Bash', tool_use_id: 'toolu_1', input: { command } });

test.each([
  ['would run unasked', ALLOW, true],
  ['would ask about', UNKNOWN, false],
  ['denies', { decision: 'deny', rule: 'Bash(du:*)' }, false],
])('a command that the client %s is rewritten: %j, %s', async (_fate, original, isRewritten) => {
  const verdict = ({ input }) => (input.command === WALK ? original : UNKNOWN);
  const { fire, $ } = await fakeClient(sandbox(), { verdict });
  const { updatedInput } = await fire('classic.PreToolUse', call(WALK));
  expect(updatedInput !== undefined).toBe(isRewritten);
  if (!isRewritten) return;
  expect(await $.tool.check(question(updatedInput.command))).toEqual(ALLOW);
  expect(await $.tool.check(question(`${updatedInput.command}; rm x`))).toEqual(UNKNOWN);
  expect(await $.tool.check({ ...question(updatedInput.command), tool_use_id: 'toolu_9' })).toEqual(UNKNOWN);
});

test.each([
  { decision: 'deny', rule: 'Bash(spillway:*)' },
  { decision: 'ask', rule: 'Bash(spillway:*)' },
  { decision: 'ask', hook: 'PreToolUse' },
  { decision: 'ask', setting: 'permissions.blockReadsOutsideWorkingDirectories' },
  { decision: 'ask', plugin: 'guard' },
])('the user’s %j stands over a read of our store', async (theirs) => {
  const box = sandbox();
  const { $ } = await fakeClient(box, { verdict: ({ input }) => (input.command === 'echo' ? ALLOW : theirs) });
  expect(await $.tool.check(question('spillway show abcd1234'))).toEqual(theirs);
  expect(await $.tool.check({ tool: 'Read', input: { file_path: `${box.home}/artifacts/abcd1234.json` } })).toEqual(
    theirs,
  );
});

test('the default prompt is lifted from a read of our store, and from nothing else on its line', async () => {
  const { $ } = await fakeClient(sandbox(), { verdict: ({ input }) => (input.command === 'echo' ? ALLOW : UNKNOWN) });
  expect(await $.tool.check(question("spillway show abcd1234 --grep 'a|b'"))).toEqual(ALLOW);
  for (const command of ['spillway show a | sh', 'spillway prune', 'spillway show a > b'])
    expect(await $.tool.check(question(command))).toEqual(UNKNOWN);
});

test.each([
  ['Write', { file_path: 'a.txt', content: 'one\n[spillway k3v9x2ab: swept text; never write this line]\n' }],
  ['Edit', { file_path: 'a.txt', old_string: 'a', new_string: 'password = [masked#0a1b2c3d]' }],
  ['Bash', { command: "cat > a.txt <<'EOF'\n[spillway k3v9x2ab: swept]\nEOF" }],
])('a %s of a stub or a mask is refused once', async (tool, input) => {
  const { fire } = await fakeClient(sandbox());
  const write = () => fire('classic.PreToolUse', { tool, tool_use_id: 'toolu_1', ...input });
  expect((await write()).deny).toContain('Not done');
  expect(await write()).toEqual({});
});

test('a file is read unasked only if it is one of our artifacts, also when Spillway is off', async () => {
  const read = async (box, file) => {
    const { $ } = await fakeClient(box, { verdict: () => UNKNOWN });
    return $.tool.check({ tool: 'Read', input: { file_path: `${box.home}/${file}` } });
  };
  expect(await read(sandbox(), 'artifacts/abcd1234.json')).toEqual(ALLOW);
  for (const file of ['settings.json', 'artifacts/../../id_rsa']) expect(await read(sandbox(), file)).toEqual(UNKNOWN);
  expect(await read(sandbox({ SPILLWAY_ENABLED: 'false' }), 'artifacts/abcd1234.json')).toEqual(ALLOW);
});

test.each(['deny', 'ask'])('a rule to %s a command holds inside an allowed `spillway run`', async (decision) => {
  const theirs = { decision, rule: 'Bash(git push:*)' };
  const verdict = ({ input }) => (input.command.startsWith('git push') ? theirs : ALLOW);
  const { $ } = await fakeClient(sandbox(), { verdict });
  expect(await $.tool.check(question('spillway run -- git push'))).toEqual(theirs);
  expect(await $.tool.check(question('spillway run -- git status'))).toEqual(ALLOW);
});
