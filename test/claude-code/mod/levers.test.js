import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tool } from '../../compression/transcript.js';
import { fakeClient } from '../../support/fake-engine.js';
import { longSession, MINUTE, resumed, SUMMARY } from '../../support/long-session.js';
import { sandbox } from '../../support/sandbox.js';

test('a cold history is swept at the compaction that the mod brings about, and the user’s threshold comes back', async () => {
  const client = await resumed(sandbox());
  client.env.CLAUDE_AUTOCOMPACT_PCT_OVERRIDE = '80';
  await client.prompt();
  expect(client.isArmed()).toBe(true);
  expect(await client.compact({ agentId: 'another' })).toHaveProperty('skip');
  expect(await client.compact({ trigger: 'precompute' })).toHaveProperty('skip');
  const { messages } = await client.compact();
  expect(messages.filter(({ toolResults }) => toolResults?.[0].text.includes(': swept'))).toHaveLength(30);
  expect(client.env).toEqual({ SPILLWAY_MOD: '1', CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: '80' });

  expect(await client.compact({ agentId: 'late' })).toHaveProperty('skip');

  const call = (name, more) =>
    client.fire('tool.call', { tool: name, tool_use_id: 'toolu_9', file_path: '/shop/3.ts', ...more });
  await call('Read', { limit: 1 });
  expect((await call('Write')).deny).toContain('Read it again');
  await call('Read');
  expect(await call('Write')).toEqual({});
});

test.each([
  ['the cache is warm', {}, { isCold: false }],
  ['the mode is suggest', { SPILLWAY_LONG_SESSIONS_MODE: 'suggest' }, {}],
  ['the mode is off', { SPILLWAY_LONG_SESSIONS_MODE: 'off' }, {}],
  ['the user has turned automatic compaction off', {}, { breakdown: { isAutoCompactEnabled: false } }],
])('nothing is brought about when %s', async (_why, env, options) => {
  const client = await resumed(sandbox(env), options);
  await client.prompt();
  expect(client.isArmed()).toBe(false);
});

test.each([
  ['nothing can be stored', (box) => box.write(join(box.home, 'artifacts'), '')],
  ['the child dies', (_box, { children }) => children[0].child.kill('SIGKILL')],
  ['the transcript is gone', (box) => rmSync(box.env.CLAUDE_CONFIG_DIR, { recursive: true })],
  ['our own hook throws', (_box, { $ }) => Object.assign($.clock, { now: () => Promise.reject(new Error('gone')) })],
])('a sweep does not turn into a summary when %s', async (_why, breakIt) => {
  const box = sandbox();
  const client = await resumed(box);
  await client.prompt();
  breakIt(box, client);
  expect(await client.compact()).toHaveProperty('skip');
  expect(client.isArmed()).toBe(false);
});

const endTurn = async (client) => {
  await client.fire('turn.complete', { reason: 'answer' });
  await client.$.clock.advance(1000);
};

test('suggest makes one offer for a context, and changes nothing', async () => {
  const client = await resumed(sandbox({ SPILLWAY_LONG_SESSIONS_MODE: 'suggest' }));
  await endTurn(client);
  await endTurn(client);
  expect(client.logs).toEqual([expect.stringMatching(/^\/spillway:sweep would .* from 173k to about \d+k .*\$\d/)]);
  expect(client.commands).toEqual([]);
});

test.each([
  ['auto', [{ command: 'compact', args: 'spillway:sweep' }]],
  ['sweep', []],
])('where the client compacts nothing by itself, %s runs %j between turns', async (mode, commands) => {
  const breakdown = { isAutoCompactEnabled: false };
  const client = await resumed(sandbox({ SPILLWAY_LONG_SESSIONS_MODE: mode }), { breakdown });
  await endTurn(client);
  expect(client.commands).toEqual(commands);
});

test('nothing is swept from a thread that could not get it back', async () => {
  const client = await resumed(sandbox(), { refusesTools: true, tools: [] });
  await client.prompt();
  expect(await client.compact()).toHaveProperty('skip');
});

test('a turn that is interrupted, or a reload, puts the threshold back', async () => {
  for (const event of [
    ['turn.complete', { reason: 'aborted' }],
    ['session.start', {}],
  ]) {
    const client = await resumed(sandbox());
    await client.prompt();
    await client.fire(...event);
    expect(client.isArmed()).toBe(false);
  }
});

test('the threshold comes back by itself when no compaction follows', async () => {
  const client = await resumed(sandbox());
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  await client.prompt();
  expect(client.isArmed()).toBe(true);
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(client.isArmed()).toBe(false);
});

test('a turn that ends while its history is being weighed leaves the threshold alone', async () => {
  const client = await resumed(sandbox());
  const { usage } = client.$.session;
  client.$.session.usage = async (detail) => {
    if (detail) await client.fire('turn.complete', { reason: 'aborted' });
    return usage();
  };
  await client.prompt();
  expect(client.isArmed()).toBe(false);
});

test('the client’s own compaction is answered with a sweep, but the user’s /compact is not', async () => {
  const { compact } = await resumed(sandbox({ SPILLWAY_CHECKPOINTS_ENABLED: 'false' }), { isCold: false });
  expect(await compact({ trigger: 'manual' })).toEqual(SUMMARY);
  expect((await compact()).messages).toHaveLength(101);
});

test.each([
  ['a tool runs', {}, () => {}, 1],
  ['a permission prompt waits', {}, (client) => Object.assign(client, { status: 'waiting' }), 0],
  ['the turn has ended', {}, (client) => client.fire('turn.complete', { reason: 'aborted' }), 0],
  [
    'a subagent works on after the turn',
    {},
    (client) =>
      client.agents.push({ id: 'a1', status: 'running' }) && client.fire('turn.complete', { reason: 'aborted' }),
    1,
  ],
  [
    'the user is away, and has asked for it',
    { SPILLWAY_PROMPT_CACHE_KEEP_WARM_WHILE_IDLE: 'true' },
    (client) => client.fire('turn.complete', { reason: 'aborted' }),
    1,
  ],
  ['the user has turned it off', { SPILLWAY_PROMPT_CACHE_KEEP_WARM: 'false' }, () => {}, 0],
])('in five minutes while %s, the pings are counted', async (_wait, env, begin, pings) => {
  const client = await resumed(sandbox(env), { isCold: false });
  await client.prompt();
  await begin(client);
  await client.$.clock.advance(5 * MINUTE);
  expect(client.pings).toHaveLength(pings);
});

test('pings stop at their budget', async () => {
  const client = await resumed(sandbox(), { isCold: false });
  await client.prompt();
  await client.$.clock.advance(600 * MINUTE);
  // 50 requests of about $0.11 allow $0.11, and each ping here costs $0.02 and is forecast at $0.035.
  expect(client.pings).toHaveLength(4);
});

const isDeferred = async ({ fire }, name) => (await fire('tool.describe', { tool: name })).isDeferred === true;
const WITH_RARE_TOOLS = { tools: ['ToolSearch', 'Workflow', 'ListAgents'] };

test('a tool that the user’s recent transcripts show in use is not deferred', async () => {
  const box = sandbox();
  longSession(box, { last: [tool('Workflow', {})] });
  const client = await fakeClient(box, WITH_RARE_TOOLS);
  expect([await isDeferred(client, 'Workflow'), await isDeferred(client, 'ListAgents')]).toEqual([false, true]);
});

test.each([
  [undefined, true],
  [0, false],
])('after a first search that read %s from the cache, the next session defers: %s', async (cacheRead, defers) => {
  const box = sandbox();
  const [call, result] = tool('Bash', { command: 'echo next' });
  const last = [tool('ToolSearch', {}), [{ ...call, cacheRead }, result]];
  const client = await resumed(box, { ...WITH_RARE_TOOLS, last });
  await client.fire('tool.call', { tool: 'ToolSearch' });
  await client.fire('turn.complete', { reason: 'aborted' });
  expect(await isDeferred(client, 'Workflow')).toBe(true);
  expect(await isDeferred(await fakeClient(box, WITH_RARE_TOOLS), 'Workflow')).toBe(defers);
});

test.each([
  ['nothing', undefined, false],
  ['a precomputed summary', 'precompute', false],
  ['the user’s', 'manual', true],
])('our queued compaction gives way only to one that came first: %s', async (_name, trigger, isVetoed) => {
  const { $, fire, commands } = await fakeClient(sandbox({ SPILLWAY_CHECKPOINTS_ENABLED: 'false' }));
  const compact = (fields) =>
    fire('session.compact', { trigger: 'manual', messages: [], ...fields }, (passed) => ({ passed }));
  (await import('../../../src/hosts/claude-code/mod/compaction.ts')).summariseWhenIdle($);
  await $.clock.advance(1000);
  if (trigger) await compact({ trigger });
  expect(await compact({ instructions: commands[0].args })).toMatchObject(
    isVetoed ? { skip: 'The conversation has just been compacted.' } : { passed: { instructions: '' } },
  );
});
