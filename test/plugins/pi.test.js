import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { respond } from '../../src/entry/stages/respond.ts';
import { extendPi } from '../../src/hosts/pi/extension.ts';
import { installFakeRtk } from '../support/fake-rtk.js';
import { sandbox } from '../support/sandbox.js';

const MINUTE = 60_000;
const LOG = Array.from({ length: 900 }, (_, at) => `step ${at + 1} compiled and wrote its object file`).join('\n');

async function start(box, { tools = ['read', 'spillway_fetch'], branch = [] } = {}) {
  const handlers = {};
  const registerTool = ({ execute }) =>
    (handlers.fetch = (input, context) => execute('call', input, null, null, context));
  const pi = { on: (name, handler) => (handlers[name] = handler), registerTool, getActiveTools: () => tools };
  await extendPi(pi, respond, box.env);
  const sessionManager = { getSessionId: () => 'session-1', getSessionFile() {}, getBranch: () => branch };
  return (name, event) =>
    handlers[name](event, {
      cwd: box.project,
      model: { provider: 'anthropic', id: 'claude-sonnet-4-5' },
      sessionManager,
      ui: { notify() {} },
    });
}

const result = (text, more) => ({
  toolName: 'bash',
  input: { command: 'make' },
  content: [{ type: 'text', text }],
  ...more,
});

/** Eight calls and a reply, ten minutes ago, and a new prompt. */
function history(usage) {
  const messages = Array.from({ length: 8 }, (_, at) => {
    const [id, timestamp] = [`call_${at}`, Date.now() - 10 * MINUTE + at];
    const content = [
      { type: 'thinking', thinking: '', thinkingSignature: 'rs' },
      { type: 'toolCall', id, name: 'bash', arguments: { command: `make ${at}` } },
    ];
    const counts = { input: 5, output: 50, cacheRead: at * 12_000, cacheWrite: 12_000, ...usage };
    return [
      { role: 'assistant', model: 'claude-sonnet-4-5', content, timestamp, usage: counts },
      { role: 'toolResult', toolCallId: id, content: [{ type: 'text', text: LOG }] },
    ];
  }).flat();
  messages.push({ role: 'assistant', content: [{ type: 'text', text: 'Done.' }] }, { role: 'user', content: 'Go on.' });
  return { messages, branch: messages.map((message, id) => ({ type: 'message', id: `e${id}`, message })) };
}

async function request({ messages, branch }) {
  const emit = await start(sandbox({ SPILLWAY_LONG_SESSIONS_KEEP_RECENT: '2' }), { branch });
  const sent = structuredClone(messages);
  await emit('context', { messages: sent });
  return { sent, emit };
}

test('a cold history is swept, but for a call that an extension refused', async () => {
  const session = history();
  Object.assign(session.messages[3], { isError: true, content: [{ type: 'text', text: 'Not on main. '.repeat(40) }] });
  const { sent } = await request(session);
  expect(sent[0].content).toEqual([expect.objectContaining({ id: 'call_0' })]);
  expect(sent[1].content[0].text).toMatch(/^\[spillway \w{8}: swept 900 lines, passed\]$/);
  expect(sent[3]).toEqual(session.messages[3]);
});

test('the summariser gets the stubs, and the session’s own messages stay whole', async () => {
  const session = history();
  const { sent, emit } = await request(session);
  const preparation = { messagesToSummarize: session.messages.slice(0, 4), turnPrefixMessages: [] };
  await emit('session_before_compact', { preparation, reason: 'threshold' });
  expect(preparation.messagesToSummarize).toEqual(sent.slice(0, 4));
  expect(session.messages[1].content[0].text).toBe(LOG);
});

test('a cache that pi has kept warm, or that lasts an hour, is not disturbed', async () => {
  const pinged = history();
  pinged.branch.push({ type: 'usage', kind: 'cache_warm', timestamp: new Date().toISOString() });
  for (const session of [pinged, history({ cacheWrite1h: 12_000 })])
    expect((await request(session)).sent).toEqual(session.messages);
});

test('nothing is hidden from an agent with no way back', async () => {
  const box = sandbox();
  expect(await (await start(box, { tools: ['bash'] }))('tool_result', result(LOG))).toBeUndefined();
  expect((await (await start(box))('tool_result', result(LOG))).content[0].text).toMatch(/^\[spillway /);
});

test('a file is read only if it is pi’s, and still ends as the result does', async () => {
  const box = sandbox();
  const emit = await start(box);
  const path = box.write(join(box.root, 'private.log'), `kept from the model\n${LOG}`);
  const note = `\n\n[Showing lines 2-901 of 901. Full output: ${path}]`;
  await emit('tool_result', result(LOG + note));
  await emit('tool_result', result(LOG.replaceAll('object', '***') + note, { details: { fullOutputPath: path } }));
  expect(readdirSync(join(box.home, 'artifacts'))).toHaveLength(2);
  expect(box.storedText()).not.toContain('kept from the model');
});

test('a command is left as it is, unless the user takes RTK unchecked, and a script’s always', async () => {
  const box = sandbox();
  installFakeRtk(box);
  const run = async (more) => {
    const input = { command: 'git status' };
    await (await start(box))('tool_call', { toolName: 'bash', input, ...more });
    return input.command;
  };
  expect(await run()).toBe('git status');
  box.env.SPILLWAY_EXEC_REWRITE_UNCHECKED = '1';
  expect([await run(), await run({ parentToolCallId: 'script' })]).toEqual(['rtk git status', 'git status']);
});

test('installing twice and uninstalling leaves nothing, and nobody else’s file is touched', async () => {
  const box = sandbox();
  for (const command of ['install', 'install', 'uninstall']) expect((await box.cli([command, 'pi'])).exitCode).toBe(0);
  expect(existsSync(join(box.env.HOME, '.pi'))).toBe(false);

  box.env.PI_CODING_AGENT_DIR = '~/my pi';
  const file = box.write(join(box.env.HOME, 'my pi/extensions/spillway/index.js'), 'theirs');
  expect((await box.cli(['install', 'pi'])).stderr).toContain('is not ours');
  await box.cli(['uninstall', 'pi']);
  expect(readFileSync(file, 'utf8')).toBe('theirs');
});

test.each([{ SPILLWAY_ENABLED: 'false' }, { SPILLWAY_RECALL_LIMIT: 'many' }])(
  'the way back and the write guard outlast %j',
  async (env) => {
    const box = sandbox();
    const [, id] = /spillway (\w+):/.exec((await (await start(box))('tool_result', result(LOG))).content[0].text);
    Object.assign(box.env, env);
    const emit = await start(box);
    expect((await emit('fetch', { id, lines: '450' })).content[0].text).toContain('step 450 compiled');
    const write = { toolName: 'write', input: { path: 'a', content: `[spillway ${id}: swept text]` } };
    expect(await emit('tool_call', write)).toMatchObject({ block: true });
  },
);
