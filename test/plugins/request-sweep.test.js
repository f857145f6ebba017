import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { history, start, TOKEN } from '../support/opencode-session.js';
import { sandbox } from '../support/sandbox.js';

const open = (env) => sandbox({ SPILLWAY_LONG_SESSIONS_KEEP_RECENT: '2', ...env });
const rule = (permission, action) => ({ permission, pattern: '*', action });
const asGiven = (rows) => rows.map(({ parts }) => parts);
const states = (sent) => sent.flat().flatMap(({ state }) => state ?? []);
const stubbed = (sent) => states(sent).map(({ output }) => output.startsWith('[spillway '));
const idIn = (text) => /\[spillway (\w{8})/.exec(text)[1];

test('a cold cache brings a sweep, and each stub leads to its own call’s text', async () => {
  const host = await start(open());
  const sent = await host.send(history());
  expect(stubbed(sent)).toEqual([true, true, true, true, true, true, false, false]);
  expect(JSON.stringify(sent)).not.toContain('thought');
  expect(await host.fetch({ id: idIn(states(sent)[3].output), lines: '1' })).toContain('file3_0 = 0');
  expect(await host.fetch({ id: idIn(states(sent)[0].input.command) })).toContain('echo a long script');
  expect(host.toasts).toEqual([expect.stringContaining('swept 7 old results and inputs')]);
});

test('a secret in the line that a command keeps is stored nowhere', async () => {
  const box = open();
  const sent = await (await start(box)).send(history());
  expect(states(sent)[0].input.command).toMatch(/^GITHUB_TOKEN=\[masked.*\n\[spillway \w+: swept text\]$/);
  expect(box.storedText()).not.toContain(TOKEN);
});

test.each([
  ['the cache is warm', { age: 0 }],
  ['the mode is off', { env: { SPILLWAY_LONG_SESSIONS_MODE: 'off' } }],
  ['the mode only suggests', { env: { SPILLWAY_LONG_SESSIONS_MODE: 'suggest' } }],
  ['the session is held out', { env: { SPILLWAY_HOLDOUT: '1' } }],
  ['the agent lacks our tool', { rules: [rule('*', 'deny'), rule('read', 'allow')] }],
  ['our tool needs a prompt', { rules: [rule('spillway_*', 'ask')] }],
  ['opencode prunes by itself', { config: { compaction: { prune: true } } }],
  ['the messages are for the summariser', { isCompacting: true }],
])('nothing is swept when %s', async (_name, { age, env, rules, config = {}, isCompacting }) => {
  const host = await start(open(env), rules);
  await host.hooks.config(config);
  if (isCompacting) await host.hooks['experimental.session.compacting']({ sessionID: 'ses_1' }, { context: [] });
  const rows = history(age);
  expect(await host.send(rows)).toEqual(asGiven(rows));
});

test('a read that brought a folder’s instructions stays, and so do calls that cannot be told apart', async () => {
  const rows = history();
  rows[2].parts[1].state.metadata.loaded = ['sub/AGENTS.md'];
  rows[3].parts.push(structuredClone(rows[4].parts[1]));
  expect(stubbed(await (await start(open())).send(rows)).slice(0, 5)).toEqual([true, false, false, false, true]);
});

test('a stub whose artifact is gone gives way to the text, and later thinking goes with the change', async () => {
  const box = open();
  const rows = history();
  const first = await (await start(box)).send(rows);
  const later = { role: 'assistant', time: { created: 1, completed: Date.now() + 1 } };
  rows.push({ info: later, parts: [{ type: 'reasoning', text: 'later' }] });
  expect(await (await start(box)).send(rows)).toEqual([...first, rows.at(-1).parts]);
  rmSync(join(box.home, 'artifacts', `${idIn(states(first)[2].output)}.json`));
  const sent = await (await start(box)).send(rows);
  expect(stubbed(sent).slice(0, 4)).toEqual([true, true, false, true]);
  expect(sent.at(-1)).toEqual([]);
});

test('an agent that has lost our tool gets every text back, and that is charged', async () => {
  const box = open();
  const rows = history();
  const saved = async () => JSON.parse((await box.cli(['stats', '--json'])).stdout).saved_tokens;
  await (await start(box)).send(rows);
  const before = await saved();
  const sent = await (await start(box, [rule('spillway_fetch', 'deny')])).send(rows);
  expect(states(sent)).toEqual(states(asGiven(rows)));
  expect(Math.abs(await saved())).toBeLessThan(before / 20);
});

test('if nothing can be stored nothing is hidden, and the user is told once', async () => {
  const box = open();
  box.write(join(box.home, 'artifacts'), 'not a folder');
  const host = await start(box);
  const rows = history();
  for (const _request of [1, 2]) expect(await host.send(rows)).toEqual(asGiven(rows));
  expect(host.toasts).toEqual([expect.stringContaining('will not sweep')]);
});

test('the tool asks only where a rule singles it out', async () => {
  const refuse = () => Promise.reject(new Error('refused'));
  const fetchUnder = async (rules) => (await start(open(), rules)).fetch({ id: 'aaaaaaaa' }, refuse).catch(String);
  expect(await fetchUnder([rule('spillway_fetch', 'ask')])).toContain('refused');
  expect(await fetchUnder([rule('*', 'ask')])).toContain('aaaaaaaa');
});

test('a swept file is not replaced unread, by a write or a patch, unless it is gone', async () => {
  const box = open();
  const file = box.write(join(box.project, 'file1.js'), 'mine');
  const { hooks, send } = await start(box);
  await send(history());
  const call = (tool, args) => hooks['tool.execute.before']({ tool, sessionID: 'ses_1' }, { args });
  const patchText = '*** Begin Patch\n*** Add File: file1.js\n+new\n*** End Patch';
  await expect(call('write', { filePath: file, content: 'new' })).rejects.toThrow('Read it again');
  await expect(call('apply_patch', { patchText })).rejects.toThrow('Read it again');
  await expect(call('edit', { filePath: file, oldString: readFileSync(file, 'utf8') })).resolves.toBeUndefined();
  await expect(call('write', { filePath: 'file2.js', content: 'new' })).resolves.toBeUndefined();
});
