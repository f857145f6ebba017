import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tool } from '../../compression/transcript.js';
import { fakeClient } from '../../support/fake-engine.js';
import { longSession, MINUTE, resumed } from '../../support/long-session.js';
import { sandbox } from '../../support/sandbox.js';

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

test('a refused ping ends its own thread’s pings, and no other’s', async () => {
  const box = sandbox();
  const client = await resumed(box, { isCold: false });
  const { transcript } = longSession(box, { isCold: false });
  box.write(transcript.replace('.jsonl', '/subagents/agent-a1.jsonl'), readFileSync(transcript, 'utf8'));
  const { complete } = client.$.model;
  const refused = vi.fn(async () => ({ status: 400 }));
  client.$.model.complete = (request) => (request.from.agentId ? refused() : complete(request));
  await client.shell('make', 'ok', { agent_id: 'a1' });
  await client.$.clock.advance(1000);
  await client.prompt();
  await client.$.clock.advance(5 * MINUTE);
  await client.shell('make', 'ok', { agent_id: 'a1' });
  await client.$.clock.advance(5 * MINUTE);
  expect([refused.mock.calls.length, client.pings.length]).toEqual([1, 2]);
});

test.each([
  [{}, '1h'],
  [{ FORCE_PROMPT_CACHING_5M: '1' }, undefined],
  [{ CLAUDE_CODE_PROMPT_CACHE_TTL: '5m' }, '5m'],
])('after three tools that outlast the cache, the lifetime under %j is %s', async (env, lifetime) => {
  const settings = {};
  const client = await resumed(sandbox({ SPILLWAY_PROMPT_CACHE_KEEP_WARM: 'false' }), { settings });
  Object.assign(client.env, env);
  await client.prompt();
  onTestFinished(() => vi.useRealTimers());
  const resultAfter = async (ms) => {
    await client.$.clock.advance(ms);
    vi.setSystemTime(Date.now() + ms);
    await client.shell('make', 'ok');
  };
  for (let request = 0; request < 3; request++) {
    expect(client.env.CLAUDE_CODE_PROMPT_CACHE_TTL).toBe(env.CLAUDE_CODE_PROMPT_CACHE_TTL);
    client.promptCache = { ttl: '5m', expiresAt: (await client.$.clock.now()) + 5 * MINUTE };
    // Two results of one reply are one expiry.
    await resultAfter(6 * MINUTE);
    await resultAfter(6 * MINUTE);
  }
  expect(client.env.CLAUDE_CODE_PROMPT_CACHE_TTL).toBe(lifetime);
  settings.promptCacheTtl = '5m';
  await client.fire('turn.complete', { reason: 'aborted' });
  await client.prompt();
  expect(client.env.CLAUDE_CODE_PROMPT_CACHE_TTL).toBe(env.CLAUDE_CODE_PROMPT_CACHE_TTL);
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
