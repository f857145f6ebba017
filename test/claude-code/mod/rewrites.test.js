import { expect, test } from 'vitest';
import { fakeClient } from '../../support/fake-engine.js';
import { sandbox } from '../../support/sandbox.js';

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
