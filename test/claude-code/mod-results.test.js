import { expect, test } from 'vitest';
import { session } from '../../src/hosts/claude-code/mod/bridge.ts';
import { onAppend, onResult } from '../../src/hosts/claude-code/mod/results.ts';
import { noisyLog } from '../support/claude-code.js';

const ERROR = `Exit code 1\n${noisyLog(200)}done\0here`;
const config = { active: true, settings: { minReduceChars: 2000 }, artifactsFolder: '/store/artifacts' };
const engine = {
  plugin: { root: '/plugin' },
  process: { run: async () => ({ stdout: JSON.stringify({ config, text: 'the preview' }) }) },
};

test.each([
  ['is replaced when the client only dropped a control character', ERROR.replace('\0', ' '), true],
  ['stands when another mod redacted its middle', ERROR.replace('settleInvoice', '***'), false],
])('a recorded failure %s', async (_fate, content, isReplaced) => {
  session.config = config;
  const payload = { tool_name: 'Bash', tool_use_id: 'toolu_1', tool_input: { command: 'make' }, error: ERROR };
  await onResult(engine, payload, async () => ({}));
  const row = { message: { content: [{ type: 'tool_result', tool_use_id: 'toolu_1', content }] } };
  const { message } = await onAppend(engine, row, async (recorded) => recorded);
  expect(message.content[0].content).toBe(isReplaced ? 'the preview' : content);
});
