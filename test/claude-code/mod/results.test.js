import { expect, test, vi } from 'vitest';
import { idIn, noisyLog } from '../../support/claude-code.js';
import { fakeClient } from '../../support/fake-engine.js';
import { sandbox } from '../../support/sandbox.js';

const LOG = noisyLog(400);
const ERROR = `Exit code 1\n${noisyLog(200)}done\0here`;

test.each([
  ['is replaced when the client only dropped a control character', ERROR.replace('\0', ' '), true],
  ['stands when another mod redacted its middle', ERROR.replace('settleInvoice', '***'), false],
])('a recorded failure %s', async (_fate, content, isReplaced) => {
  const { classic, fire } = await fakeClient(sandbox());
  const call = { tool_name: 'Bash', tool_use_id: 'toolu_1', tool_input: { command: 'make' } };
  await classic('PostToolUseFailure', { ...call, error: ERROR });
  const row = {
    door: 'tool-result',
    message: { content: [{ type: 'tool_result', tool_use_id: 'toolu_1', content, is_error: true }] },
  };
  const { message } = await fire('session.append', row, (recorded) => recorded);
  expect(message.content[0].content).toEqual(isReplaced ? expect.stringMatching(/^Exit code 1\n\[spillway/) : content);
});

test('one child serves every call, a result of many megabytes included', async () => {
  const { shell, fetch, children } = await fakeClient(sandbox());
  expect(idIn(await shell('make', `a\u2028b\n${LOG}`))).toBeDefined();
  const id = idIn(await shell('make all', '😀'.repeat(30).concat('\n').repeat(40_000)));
  expect((await fetch({ id, grep: '^(😀){30}$' })).result).toContain('matches on 40000 of');
  expect(children).toHaveLength(1);
});

test('a child that dies costs one result its preview', async () => {
  const { shell, children, logs } = await fakeClient(sandbox());
  children[0].child.kill('SIGKILL');
  expect(await shell('make', LOG)).toBe(LOG);
  expect(idIn(await shell('make', LOG))).toBeDefined();
  expect(logs).toEqual([expect.stringContaining('its helper process ended'), expect.stringMatching(/^Shortened/)]);
});

test.skipIf(process.platform === 'win32')('a child that hangs costs one result its preview', async () => {
  const { shell, children } = await fakeClient(sandbox());
  children[0].child.kill('SIGSTOP');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const shown = shell('make', LOG);
  await vi.advanceTimersByTimeAsync(13_000);
  vi.useRealTimers();
  expect(await shown).toBe(LOG);
  expect(idIn(await shell('make', LOG))).toBeDefined();
});

test.each([
  ['among the session’s saved results is outlined', 'one/tool-results', true],
  ['anywhere else is not read', 'one/tool-results/../..', false],
])('a file that a notice names %s', async (_fate, folder, isRead) => {
  const box = sandbox();
  box.write(`${box.root}/one/tool-results/a.txt`, noisyLog(1800));
  box.write(`${box.root}/a.txt`, noisyLog(1800));
  const { classic, fire } = await fakeClient(box, { transcript: `${box.root}/one.jsonl` });
  const content = `Error: result (80,000 characters) exceeds maximum allowed tokens. Output has been saved to ${box.root}/${folder}/a.txt.\nFormat: Plain text`;
  await classic('PostToolUse', {
    tool_name: 'mcp__db__rows',
    tool_use_id: 'toolu_1',
    tool_input: {},
    tool_response: content,
  });
  const block = { type: 'tool_result', tool_use_id: 'toolu_1', content };
  const row = { door: 'tool-result', origin: { tool: 'mcp__db__rows' }, message: { content: [block] } };
  const { message } = await fire('session.append', row, (recorded) => recorded);
  expect(message.content[0].content).toEqual(isRead ? expect.stringContaining('Error: ledger drifted') : content);
});
