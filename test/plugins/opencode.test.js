import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { respond } from '../../src/entry/stages/respond.ts';
import { opencodeHooks } from '../../src/hosts/opencode/plugin.ts';
import { faultsSince } from '../../src/store/faults.ts';
import { installFakeRtk } from '../support/fake-rtk.js';
import { sandbox } from '../support/sandbox.js';

const LINES = Array.from({ length: 900 }, (_, at) => `step ${at + 1} compiled and wrote its object file`);

function open(box, { parentID, sessionID = 'ses_1', history = [], rules = [] } = {}) {
  const session = { get: async () => ({ data: { parentID } }), messages: async () => ({ data: history }) };
  const app = { agents: async () => ({ data: [{ name: 'build', permission: rules }] }) };
  const hooks = opencodeHooks({ directory: box.project, client: { app, session } }, respond, box.env);
  const call = { sessionID, callID: 'call' };
  return {
    async before(tool, args) {
      await (await hooks)['tool.execute.before']({ ...call, tool }, { args });
      return args;
    },
    async after(tool, args, output) {
      await (await hooks)['tool.execute.after']({ ...call, tool, args }, output);
      return output.output;
    },
    hooks,
    async prompt(text) {
      const output = { message: { id: 'msg_1', agent: 'build' }, parts: [{ id: 'prt_1', type: 'text', text }] };
      await (await hooks)['chat.message'](call, output);
      return output.parts.slice(1);
    },
  };
}

function readOf(lines, after = '') {
  const numbered = lines.map((line, at) => `${at + 1}: ${line}`).join('\n');
  const ending = `(End of file - total ${lines.length} lines)`;
  return {
    output: `<path>f</path>\n<type>file</type>\n<content>\n${numbered}\n\n${ending}\n</content>${after}`,
    metadata: { display: { type: 'file', text: lines.join('\n'), truncated: false } },
  };
}

test('a command is left as it is, unless the user takes RTK unchecked', async () => {
  const box = sandbox();
  installFakeRtk(box);
  expect(await open(box).before('bash', { command: 'git status' })).toEqual({ command: 'git status' });
  box.env.SPILLWAY_EXEC_REWRITE_UNCHECKED = '1';
  expect(await open(box).before('bash', { command: 'git status', timeout: 5 })).toEqual({
    command: 'rtk git status',
    timeout: 5,
  });
});

test('only the session’s own artifacts are put within the agent’s reach', async () => {
  const box = sandbox();
  const preview = await open(box).after('bash', { command: 'make' }, { output: LINES.join('\n') });
  const path = /read (\S+)\]/.exec(preview)[1];
  const { path: copy } = await open(box).before('grep', { path });
  expect(readFileSync(copy, 'utf8')).toBe(LINES.join('\n'));
  await expect(open(box, { sessionID: 'ses_2' }).before('read', { filePath: path })).rejects.toThrow(
    'another session’s',
  );
  await expect(open(box, { sessionID: 'ses_2' }).before('read', { filePath: copy })).rejects.toThrow(
    'another session’s',
  );
  await (await open(box).hooks).event({ event: { type: 'session.idle', properties: { sessionID: 'ses_1' } } });
  expect(existsSync(copy)).toBe(false);
  expect(existsSync((await open(box).before('read', { filePath: copy })).filePath)).toBe(true);
  expect(await open(box).before('edit', { filePath: path })).toEqual({ filePath: path });
  const settings = { filePath: box.write(join(box.home, 'config.json'), '{}') };
  expect(await open(box).before('read', { ...settings })).toEqual(settings);
});

test('a fork and a subagent reach their parent’s artifacts, and a session that only quotes a preview does not', async () => {
  const box = sandbox();
  const startedAt = Date.now();
  const output = await open(box).after('bash', { command: 'make' }, { output: LINES.join('\n') });
  const holding = (created) => [{ info: { time: { created } }, parts: [{ state: { output } }] }];
  const read = async (about) => {
    const session = open(box, about);
    await session.prompt('Go on.');
    return session
      .before('read', { filePath: /read (\S+)\]/.exec(output)[1] })
      .then(({ filePath }) => filePath, String);
  };
  expect(await read({ sessionID: 'fork', history: holding(startedAt) })).toContain('tool-output');
  expect(await read({ sessionID: 'child', parentID: 'ses_1' })).toContain('tool-output');
  expect(await read({ sessionID: 'quoter', history: holding(Date.now() + 1) })).toContain('another session’s');
});

test('a prompt recalls nothing of a command that a rule now denies', async () => {
  const box = sandbox();
  const output = { output: `${LINES.join('\n')}\nError: shard 41 drifted`, metadata: { exit: 1 } };
  await open(box).after('bash', { command: 'make' }, output);
  const recalled = (rules) => open(box, { rules }).prompt('Show me the drifted error from that output again');
  expect(await recalled([{ permission: 'bash', pattern: 'make *', action: 'deny' }])).toEqual([]);
  expect((await recalled([]))[0].text).toContain('shard 41');
});

test('a subagent’s task is not quoted as the user’s words after a summary', async () => {
  const history = [{ info: { role: 'user' }, parts: [{ type: 'text', text: 'Never run the tests.' }] }];
  const session = open(sandbox(), { parentID: 'ses_0', history });
  const [hooks, call, summary] = [await session.hooks, { sessionID: 'ses_1' }, { text: 'A summary.' }];
  await session.prompt('Never run the tests.');
  await hooks['chat.params']({ ...call, agent: 'compaction' });
  await hooks['experimental.text.complete'](call, summary);
  expect(summary.text).toBe('A summary.');
});

test('a reason typed into a permission dialog comes back after a summary', async () => {
  const error =
    'The user rejected permission to use this specific tool call with the following feedback: Never push to main.';
  const parts = [{ type: 'tool', callID: 'call', tool: 'bash', state: { status: 'error', error } }];
  const session = open(sandbox(), { history: [{ info: { role: 'assistant' }, parts }] });
  const [hooks, call] = [await session.hooks, { sessionID: 'ses_1' }];
  await session.prompt('Ship it.');
  await hooks['chat.params']({ ...call, agent: 'compaction' });
  const summary = { text: 'A summary.' };
  await hooks['experimental.text.complete'](call, summary);
  expect(summary.text).toContain('Never push to main.');
});

test('a folder’s instructions survive a preview and a capped read', async () => {
  const reminder = '\n\n<system-reminder>\nUse tabs.\n</system-reminder>';
  const host = open(sandbox({ SPILLWAY_AUTO_LIMIT_READ_BY_DEFAULT: '1', SPILLWAY_MAX_INLINE_CHARS: '12000' }));
  const preview = await host.after('read', { filePath: 'build.log' }, readOf(LINES, reminder));
  const page = await host.after('read', { filePath: 'notes.js' }, readOf(LINES, reminder));
  expect(preview).toMatch(/^\[spillway /);
  expect(page).toMatch(/\n400: step 400 [^\n]*\n\n\[spillway \w+: 400 of 900 lines[^\n]*\n<\/content>/);
  for (const text of [preview, page]) expect(text.endsWith(reminder)).toBe(true);
});

test('when the host’s full output is gone, its own result stands and the cause is kept', async () => {
  const box = sandbox();
  const output = { output: LINES.join('\n'), metadata: { outputPath: join(box.root, 'gone') } };
  expect(await open(box).after('bash', { command: 'make' }, output)).toBe(LINES.join('\n'));
  expect(faultsSince(box.home, 0)).toMatchObject([{ cause: expect.stringContaining('ENOENT') }]);
  expect(existsSync(join(box.home, 'artifacts'))).toBe(false);
});

test('when the host’s file lacks the ending that it would send, the preview is made from what it would send', async () => {
  const box = sandbox();
  const outputPath = box.write(join(box.root, 'tool_1'), LINES.slice(0, 500).join('\n'));
  const output = `...output truncated...\n\nFull output saved to: ${outputPath}\n\n${LINES.join('\n')}\nError: no space`;
  const preview = await open(box).after('bash', { command: 'make' }, { output, metadata: { exit: 2, outputPath } });
  expect(preview).toMatch(/^\[spillway \w+: exit 2, .*partial: the host kept only the end[\s\S]*Error: no space$/);
});

test('a subagent’s prompt gets no memory', async () => {
  const box = sandbox();
  await box.cli(['memory', 'save', 'schema', 'The schema is frozen.', '-p', 'critical']);
  expect(await open(box, { parentID: 'ses_0' }).prompt('look around')).toEqual([]);
  expect(await open(box).prompt('look around')).toMatchObject([{ text: expect.stringContaining('is frozen') }]);
});
