import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { capped } from '../../../src/shell/cap.ts';
import { PLUGIN } from '../../support/build-plugin.js';
import { idIn, noisyLog } from '../../support/claude-code.js';
import { fakeClient } from '../../support/fake-engine.js';
import { sandbox } from '../../support/sandbox.js';
import { runInShell } from '../../support/shells.js';

const INPUT = { command: 'find .', timeout: 5000 };
const CALL = { tool: 'Bash', tool_use_id: 'toolu_1', ...INPUT };

test.each(['PostToolUse', 'PostToolUseFailure'])(
  'the user’s %s hooks are told of the call as it was made',
  async (event) => {
    const { fire, classic } = await fakeClient(sandbox());
    const { updatedInput } = await fire('classic.PreToolUse', CALL);
    expect(updatedInput).toEqual({ command: expect.stringContaining('perl'), description: 'find .', timeout: 5000 });
    const told = [];
    await classic(event, { tool_name: 'Bash', tool_use_id: 'toolu_1', tool_input: updatedInput }, ({ tool_input }) => {
      told.push(tool_input);
      return {};
    });
    expect(told).toEqual([INPUT]);
  },
);

test.each([
  ['the sandbox is on', { settings: { sandbox: { enabled: true } } }],
  ['a managed hook follows each tool', { policy: { hooks: { PostToolUse: [] } } }],
])('nothing is rewritten when %s', async (_case, options) => {
  const { fire } = await fakeClient(sandbox(), options);
  expect(await fire('classic.PreToolUse', CALL)).toEqual({});
});

test.each([{ deny: 'no' }, { ask: 'sure?' }, { allow: true }, { updatedInput: { command: 'find src' } }])(
  'the answer %j of the user’s hook stands',
  async (theirs) => {
    const { fire } = await fakeClient(sandbox());
    expect(await fire('classic.PreToolUse', CALL, () => theirs)).toEqual(theirs);
  },
);

test('a rewrite that one of the user’s rules objects to is dropped', async () => {
  const verdict = ({ input }) =>
    /perl/.test(input.command) ? { decision: 'ask', rule: 'Bash(perl:*)' } : { decision: 'allow' };
  const { fire } = await fakeClient(sandbox(), { verdict });
  expect(await fire('classic.PreToolUse', CALL)).toEqual({});
});

test('after an uninstall in mid-session nothing is cut or hidden, and what was hidden can still be fetched', async () => {
  const box = sandbox();
  const root = join(box.root, 'link');
  symlinkSync(PLUGIN, root);
  const { fire, shell, fetch } = await fakeClient(box, { root });
  const id = idIn(await shell('make', noisyLog(500)));
  rmSync(root);
  expect(await fire('classic.PreToolUse', CALL)).toEqual({});
  expect(await shell('make all', noisyLog(600))).toBe(noisyLog(600));
  expect(JSON.stringify(await fetch({ id, lines: '7' }))).toContain('ok 7 - ');
});

test('the preview of a capped output says that its counts are too low', async () => {
  const box = sandbox();
  const { stdout } = runInShell('bash', capped('seq 30000', 10_000), box);
  const preview = await (await fakeClient(box)).shell('find .', stdout);
  expect(preview.split('\n')[0]).toContain('partial: stopped at the capture limit');
});

test('nothing is rewritten in plan mode', async () => {
  const { fire, shell } = await fakeClient(sandbox());
  await shell('echo hi', 'hi', { permission_mode: 'plan' });
  expect(await fire('classic.PreToolUse', CALL)).toEqual({});
});

test('an ordinary call reaches neither the child nor the client’s permission check', async () => {
  const verdict = vi.fn(() => ({ decision: 'allow' }));
  const { fire, shell, $ } = await fakeClient(sandbox(), { verdict });
  const send = vi.spyOn($.process, 'send');
  for (const command of ['cat a.txt', 'grep -rn find src', 'git log -5', 'find . -delete', 'ls src && npm test']) {
    await fire('classic.PreToolUse', { ...CALL, command });
    await shell(command, 'done');
  }
  expect([send.mock.calls, verdict.mock.calls]).toEqual([[], []]);
});
