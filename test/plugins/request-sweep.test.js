import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { history, start, TOKEN } from '../support/opencode-session.js';
import { sandbox } from '../support/sandbox.js';

const open = (env) => sandbox({ SPILLWAY_LONG_SESSIONS_KEEP_RECENT: '3', ...env });
const GPT = { providerID: 'openai', modelID: 'gpt-5.5' };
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
  expect(host.toasts).toEqual([expect.stringContaining('swept 6 old results and inputs')]);
});

test('a call or a result with a secret stays, and thinking is stored masked', async () => {
  const box = open();
  const rows = history();
  rows[2].parts[1].state.output += `\nYour new key: ${TOKEN}`;
  rows[3].parts[0].text = `The key is ${TOKEN}`;
  const host = await start(box);
  const [first, second] = states(await host.send(rows));
  for (const kept of [first.input.command, second.output]) expect(kept).toContain(TOKEN);
  expect(await host.fetch({ id: /thinking is in (\w+)/.exec(first.output)[1] })).toContain('The key is ghp_[masked#');
  expect(box.storedText()).not.toContain(TOKEN);
});

test('a long input comes back exactly, colour codes and all', async () => {
  const rows = history();
  const content = 'print("\x1b[31mred\x1b[0m")\n'.repeat(40);
  Object.assign(rows[1].parts[1], { tool: 'write' }).state.input = { filePath: 'red.py', content };
  const box = open();
  const [{ input }] = states(await (await start(box)).send(rows));
  expect((await box.cli(['show', idIn(input.content), '--raw'])).stdout).toBe(content);
});

test('a refusal stays with the reason that the user typed', async () => {
  const rows = history();
  const error = `The user rejected permission to use this specific tool call with the following feedback: ${'Not that file. '.repeat(40)}`;
  rows[2].parts[1].state = { status: 'error', input: { filePath: 'a.js' }, error };
  const sent = states(await (await start(open())).send(rows));
  expect([sent[1].error, sent[2].output]).toEqual([error, expect.stringContaining(': swept ')]);
});

test('a day later GPT’s history is swept, and its reasoning stays', async () => {
  const sent = await (await start(open())).send(history(25 * 3_600_000, GPT));
  expect(stubbed(sent)[1]).toBe(true);
  expect(JSON.stringify(sent).match(/thought \d/g)).toHaveLength(8);
});

test('suggest says once that a sweep would pay', async () => {
  const host = await start(open({ SPILLWAY_LONG_SESSIONS_MODE: 'suggest' }));
  for (const _prompt of [1, 2]) await host.send(history());
  expect(host.toasts).toEqual([expect.stringContaining('spillway settings set longSessions.mode sweep')]);
});

test('reading a swept file again is charged', async () => {
  const box = open();
  const host = await start(box);
  const rows = history();
  await host.send(rows);
  const again = { ...rows[2], info: { ...rows[2].info, time: { created: Date.now() + 1 } } };
  await host.send([...rows, again]);
  const [latest] = JSON.parse((await box.cli(['stats', 'recent', '--json'])).stdout).filter(
    ({ op }) => op === 'fetch-back',
  );
  expect(latest.returned_tokens).toBeGreaterThan(5000);
});

test.each([
  ['the cache is warm', { age: 0 }],
  ['a round of calls is open', { edit: (rows) => rows.slice(0, -2) }],
  ['a prompt was typed into an open round', { edit: (rows) => rows.toSpliced(-2, 1) }],
  ['the route is unknown', { model: { providerID: 'openrouter', modelID: 'anthropic/claude-sonnet-4.5' } }],
  ['OpenAI may still hold the cache', { model: GPT }],
  ['the mode is off', { env: { SPILLWAY_LONG_SESSIONS_MODE: 'off' } }],
  ['the mode only suggests', { env: { SPILLWAY_LONG_SESSIONS_MODE: 'suggest' } }],
  ['the session is held out', { env: { SPILLWAY_HOLDOUT: '1' } }],
  ['the agent lacks our tool', { rules: [rule('*', 'deny'), rule('read', 'allow')] }],
  ['our tool needs a prompt', { rules: [rule('spillway_*', 'ask')] }],
  ['opencode prunes by itself', { config: { compaction: { prune: true } } }],
  ['the messages are for the summariser', { isCompacting: true }],
])(
  'nothing is swept when %s',
  async (_name, { age, model, edit = (rows) => rows, env, rules, config = {}, isCompacting }) => {
    const host = await start(open(env), rules);
    await host.hooks.config(config);
    if (isCompacting) await host.hooks['experimental.session.compacting']({ sessionID: 'ses_1' }, { context: [] });
    const rows = edit(history(age, model));
    expect(await host.send(rows)).toEqual(asGiven(rows));
  },
);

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
  const later = { role: 'assistant', modelID: 'claude-sonnet-4-5', time: { created: 1, completed: Date.now() + 1 } };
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

test('if nothing can be stored nothing is hidden, and the user is told', async () => {
  const box = open();
  box.write(join(box.home, 'artifacts'), 'not a folder');
  const host = await start(box);
  const rows = history();
  expect(await host.send(rows)).toEqual(asGiven(rows));
  expect(host.toasts).toEqual([expect.stringContaining('could not sweep')]);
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
