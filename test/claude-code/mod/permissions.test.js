import { expect, test } from 'vitest';
import { fakeClient } from '../../support/fake-engine.js';
import { sandbox } from '../../support/sandbox.js';
import { storeOutput } from '../../support/stored-output.js';

const ALLOW = { decision: 'allow' };
const UNKNOWN = { decision: 'ask' };
const WALK = 'du -a .';
const call = (command) => ({ tool: 'Bash', tool_use_id: 'toolu_1', command });
const before = ({ fire }, input, theirs) => fire('classic.PreToolUse', { ...call(), ...input }, () => theirs ?? {});

test.each([
  ['would run unasked', ALLOW, true],
  ['would ask about', UNKNOWN, false],
  ['denies', { decision: 'deny', rule: 'Bash(du:*)' }, false],
])('a command that the client %s is rewritten: %j, %s', async (_fate, original, isRewritten) => {
  const verdict = ({ input }) => (input.command === WALK ? original : UNKNOWN);
  const answer = await before(await fakeClient(sandbox(), { verdict }), { command: WALK });
  expect(answer).toEqual(isRewritten ? { allow: true, updatedInput: expect.any(Object) } : {});
});

test.each([
  { decision: 'deny', rule: 'Bash(spillway:*)' },
  { decision: 'ask', rule: 'Bash(spillway:*)' },
  { decision: 'ask', hook: 'PreToolUse' },
  { decision: 'ask', setting: 'permissions.blockReadsOutsideWorkingDirectories' },
  { decision: 'ask', plugin: 'guard' },
])('the user’s %j stands over a read of our store', async (theirs) => {
  const box = sandbox();
  const client = await fakeClient(box, { verdict: ({ input }) => (input.command === 'echo' ? ALLOW : theirs) });
  expect(await before(client, { command: 'spillway show abcd1234' })).toEqual({});
  expect(await before(client, { tool: 'Read', file_path: `${box.home}/artifacts/abcd1234.json` })).toEqual({});
});

test('the default prompt is lifted from a read of our store, and from nothing else on its line', async () => {
  const client = await fakeClient(sandbox(), { verdict: ({ input }) => (input.command === 'echo' ? ALLOW : UNKNOWN) });
  const show = { command: "spillway show abcd1234 --grep 'a|b'" };
  expect(await before(client, show)).toEqual({ allow: true });
  for (const command of ['spillway show a | sh', 'spillway prune', 'PATH=. spillway show a'])
    expect(await before(client, { command })).toEqual({});
  for (const theirs of [{ ask: 'sure?' }, { updatedInput: { command: 'rm x' } }])
    expect(await before(client, show, theirs)).toEqual(theirs);
});

test.each([
  ['Write', { file_path: 'a.txt', content: 'one\n[spillway k3v9x2ab: swept text; never write this line]\n' }],
  ['Edit', { file_path: 'a.txt', old_string: 'a', new_string: 'password = [masked#0a1b2c3d]' }],
  ['mcp__db__set', { row: { password: '[masked#0a1b2c3d]' } }],
  ['Agent', { prompt: 'Log in with [masked#0a1b2c3d]' }],
  ['Bash', { command: "cat > a.txt <<'EOF'\n[spillway k3v9x2ab: swept]\nEOF" }],
])('a %s of a stub or a mask is refused once', async (tool, input) => {
  const { fire } = await fakeClient(sandbox());
  const write = () => fire('classic.PreToolUse', { tool, tool_use_id: 'toolu_1', ...input });
  expect((await write()).deny).toContain('Not done');
  expect(await write()).toEqual({});
});

test('a file is read unasked only if it is one of the session’s artifacts, also when Spillway is off', async () => {
  const read = async (box, file) => {
    storeOutput(box, 'ours', { id: 'abcd1234', session: 'session-one' });
    storeOutput(box, 'theirs', { id: 'other123' });
    const client = await fakeClient(box, { verdict: () => UNKNOWN });
    return (await before(client, { tool: 'Read', file_path: `${box.home}/${file}` })).allow === true;
  };
  expect(await read(sandbox(), 'artifacts/abcd1234.json')).toBe(true);
  for (const file of ['settings.json', 'artifacts/../../id_rsa', 'artifacts/other123.json'])
    expect(await read(sandbox(), file)).toBe(false);
  expect(await read(sandbox({ SPILLWAY_ENABLED: 'false' }), 'artifacts/abcd1234.json')).toBe(true);
});

test.each(['deny', 'ask'])('a rule to %s a command holds inside an allowed `spillway run`', async (decision) => {
  const theirs = { decision, rule: 'Bash(git push:*)', reason: 'No pushing.' };
  const verdict = ({ input }) => (input.command.startsWith('git push') ? theirs : ALLOW);
  const client = await fakeClient(sandbox(), { verdict });
  for (const usersHook of [{}, { allow: true }])
    expect(await before(client, { command: 'spillway run -- git push' }, usersHook)).toEqual({
      [decision]: 'No pushing.',
    });
  expect(await before(client, { command: 'spillway run -- git status' })).toEqual({});
});

test('what a rule now denies is withheld from every way back, until the rule goes', async () => {
  const box = sandbox({ CLAUDE_CODE_SESSION_ID: 'session-one' });
  const session = 'session-one';
  const { id } = storeOutput(box, 'payroll 7741', { session, tool: 'Read', subject: '/app/private/a.csv' });
  storeOutput(box, 'payroll is built', { session });
  let rule = { decision: 'deny', rule: 'Read(./private/**)' };
  const verdict = ({ input }) =>
    input.file_path?.includes('private') ? rule : input.command === 'echo' ? ALLOW : UNKNOWN;
  const client = await fakeClient(box, { verdict });
  expect(await before(client, { command: 'spillway search payroll' })).toEqual({ allow: true });
  expect((await box.cli(['search', 'payroll'])).stdout).toMatch(/^(?!.*7741).*is built/s);
  expect((await client.fetch({ id })).deny).toContain('A permission rule now denies');
  expect(await before(client, { tool: 'Read', file_path: `${box.home}/artifacts/${id}.json` })).toEqual({});
  rule = { decision: 'ask', rule: 'Read(./private/**)' };
  expect((await client.fetch({ id })).result).toContain('payroll 7741');
  rule = { ...rule, decision: 'deny' };
  await before(client, { command: 'spillway search payroll' }, { allow: true });
  expect((await box.cli(['search', 'payroll'])).stdout).not.toContain('7741');
});

test.each([
  ['on a later line', { subject: 'echo start\ncat .env' }, true],
  ['past the subject’s end', { subject: `echo ${'x'.repeat(600)}; cat .env` }, true],
  ['after a here-document', { subject: "tee a <<'END'\ntext\nEND\ncat .env" }, true],
  ['only inside a here-document', { subject: "tee a <<'END'\ncat .env\nEND" }, false],
  ['among a search’s hits', { tool: 'Grep', subject: 'payroll' }, true],
])('what is denied may stand %s', async (_where, about, isDenied) => {
  const box = sandbox();
  const { id } = storeOutput(box, 'a.txt:1:payroll day\n.env:3:payroll 7741', { session: 'session-one', ...about });
  const verdict = ({ input }) =>
    /(?:^|; )cat \.env$/m.test(input.command) || input.file_path === '.env'
      ? { decision: 'deny', rule: 'Read(.env)' }
      : ALLOW;
  expect('deny' in (await (await fakeClient(box, { verdict })).fetch({ id }))).toBe(isDenied);
});

test.each([
  ['mcp__gone', true],
  ['mcp__gone__*', true],
  ['mcp__gone__rows', true],
  ['mcp__go', false],
])('under the rule %s, a result of a server that has gone is withheld: %s', async (rule, isDenied) => {
  const box = sandbox();
  storeOutput(box, 'payroll 7741', { session: 'session-one', tool: 'mcp__gone__rows' });
  const verdict = ({ tool }) => (tool === 'mcp__gone__rows' ? Promise.reject(new Error('no such tool')) : ALLOW);
  const { fetch } = await fakeClient(box, { verdict, settings: { permissions: { deny: [rule] } } });
  expect((await fetch({ query: 'payroll' })).result.includes('7741')).toBe(!isDenied);
});

test('a long session’s calls are judged once, and again when the settings change', async () => {
  const box = sandbox();
  for (let at = 0; at < 60; at++) storeOutput(box, `payroll ${at}`, { session: 'session-one', subject: `cat ${at}` });
  const settings = {};
  let checks = 0;
  const verdict = ({ tool }) => {
    checks += Number(tool === 'Bash');
    return tool === 'Bash' && settings.permissions ? { decision: 'deny', rule: 'Bash(cat:*)' } : ALLOW;
  };
  const { fetch } = await fakeClient(box, { verdict, settings });
  for (const query of ['payroll', 'payroll 7']) expect((await fetch({ query })).result).toContain(': payroll');
  expect(checks).toBe(60);
  settings.permissions = { deny: ['Bash(cat:*)'] };
  expect((await fetch({ query: 'payroll' })).result).toContain('No line matches');
});
