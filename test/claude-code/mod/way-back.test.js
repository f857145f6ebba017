import { join } from 'node:path';
import { expect, test } from 'vitest';
import { idIn, noisyLog } from '../../support/claude-code.js';
import { fakeClient } from '../../support/fake-engine.js';
import { sandbox } from '../../support/sandbox.js';

const LOG = noisyLog(900);
const denying =
  (...tools) =>
  ({ tool }) =>
    tools.includes(tool) ? { decision: 'deny', rule: tool } : { decision: 'ask' };

test('the tool fetches lines, greps and searches, and each call is charged', async () => {
  const box = sandbox();
  const { shell, fetch } = await fakeClient(box);
  const id = idIn(await shell('make', LOG));
  expect((await fetch({ id, lines: 7, grep: '' })).result).toMatch(/\]\nok 7 - totals the cart for customer 42$/);
  expect((await fetch({ id, grep: 'customer 49$' })).result).toContain('8: ok 8');
  expect((await fetch({ query: 'settleInvoice' })).result).toContain(`${id}:451`);
  expect((await fetch({ id })).result).toMatch(/\n\[More: the same call with \{"id":"\w+","lines":"\d+-901"\}\]$/);
  expect((await fetch({ id: 'zzzzzzzz' })).deny).toContain('zzzzzzzz');
  expect((await fetch({})).deny).toContain('Give an id');
  expect((await box.cli(['stats', 'recent', '--json'])).stdout.match(/"fetch-back"/g)).toHaveLength(4);

  box.write(join(box.home, 'config.json'), '{"enabled": false}');
  expect((await fetch({ id, lines: '7' })).result).toContain('ok 7');
});

test('a resumed session has the tool though Spillway is off, and a new one does not', async () => {
  const hasTool = async (source) =>
    (await (await fakeClient(sandbox({ SPILLWAY_ENABLED: 'false' }), { source, tools: [] })).$.tool.list()).length > 0;
  expect([await hasTool('resume'), await hasTool('startup')]).toEqual([true, false]);
});

test.each([
  { decision: 'ask', rule: 'mcp__spillway' },
  { decision: 'deny', plugin: 'guard' },
  { decision: 'ask', ceiling: 'ask' },
])('the objection %j to the tool holds', async (objection) => {
  const { fetch } = await fakeClient(sandbox(), { verdict: () => objection });
  expect((await fetch({ query: 'anything' })).deny).toContain('permission rule');
});

const NO_READ = { refusesTools: true, tools: ['Bash'] };
const CUSTOM = { agent_id: 'a1', agent_type: 'runner' };

test.each([
  ['the tool', {}, {}, /More: mcp__spillway__fetch\]/],
  ['the tool, in a built-in subagent', {}, { agent_id: 'a1', agent_type: 'Explore' }, /More: mcp__spillway__fetch\]/],
  ['the file, where the tool is denied', { verdict: denying('mcp__spillway__fetch') }, {}, /More: read \S+\.json\]/],
  ['the shell, where there is nothing else', NO_READ, {}, /More: spillway show/],
  ['the shell, in a subagent that may have nothing else', {}, CUSTOM, /More: spillway show/],
])('a preview names %s', async (_way, options, payload, frame) => {
  const { shell } = await fakeClient(sandbox(), options);
  expect(await shell('make', LOG, payload)).toMatch(frame);
});

test.each([
  ['every way is denied', { verdict: denying('mcp__spillway__fetch', 'Read', 'Bash') }, {}],
  ['the only way is a sandboxed shell', { ...NO_READ, settings: { sandbox: { enabled: true } } }, {}],
  ['the only way is a shell in plan mode', {}, { ...CUSTOM, permission_mode: 'plan' }],
])('nothing is hidden when %s', async (_why, options, payload) => {
  const { shell } = await fakeClient(sandbox(), options);
  expect(await shell('make', LOG, payload)).toBe(LOG);
});
