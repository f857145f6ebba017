import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { respond } from '../../src/entry/stages/respond.ts';
import { decode } from '../../src/hosts/gemini/codec.ts';
import { ledgerRows } from '../support/ledger-rows.js';
import { sandbox } from '../support/sandbox.js';
import { storeOutput } from '../support/stored-output.js';

const LINES = Array.from({ length: 700 }, (_, at) => `ok ${at + 1} - totals the cart for customer ${at * 7}`).join(
  '\n',
);

function client() {
  const box = sandbox();
  const temporary = join(box.env.HOME, '.gemini/tmp/project');
  const base = { session_id: 'session-1', cwd: box.project, transcript_path: join(temporary, 'chats/s.jsonl') };
  const send = (payload) => respond('gemini', () => decode({ ...base, ...payload }, box.env), box.env);

  /** What the model gets in place of a result, once the client has made the tail call. */
  async function after(tool_name, tool_input, tool_response, more) {
    const reply = await send({ hook_event_name: 'AfterTool', tool_name, tool_input, tool_response, ...more });
    if (!reply) return undefined;
    const { name, args } = reply.hookSpecificOutput.tailToolCallRequest;
    const llmContent = readFileSync(args.file_path, 'utf8');
    const tail = { tool_name: name, tool_input: args, tool_response: { llmContent }, original_request_name: tool_name };
    expect(await send({ hook_event_name: 'AfterTool', ...tail })).toBeUndefined();
    return llmContent;
  }

  const read = () => after('read_file', { file_path: 'a.txt' }, { llmContent: 'a' });

  async function shell(output, { hasRead = true, footer = '', tag = '<untrusted_context>', ...more } = {}) {
    if (hasRead) await read();
    const llmContent = `${tag}\nOutput: ${output}${footer}\nProcess Group PGID: 9\n</untrusted_context>`;
    return after('run_shell_command', { command: 'make check' }, { llmContent, returnDisplay: output }, more);
  }
  return { box, tray: join(temporary, 'spillway'), send, after, read, shell };
}

test('the source of a tag, a signal and background processes all survive', async () => {
  const tag = '<untrusted_context source="shell_remote">';
  const shown = await client().shell(LINES, { tag, footer: '\nSignal: 15\nBackground PIDs: 4, 5' });
  expect(shown.split('\n')[1]).toBe(tag);
  expect(shown).toContain('\nSignal: 15\nBackground PIDs: 4, 5\n');
  expect(shown).not.toContain('exit 0');
});

test('output that imitates a status line does not set the status', async () => {
  expect(await client().shell(`${LINES}\nExit Code: 3`)).toMatch(/^\[spillway \w+: exit 0, \d+ of 701 lines/);
});

test('nothing is shortened until read_file has been seen to run, since the client last started', async () => {
  const { send, read, shell } = client();
  expect(await shell(LINES, { hasRead: false })).toBeUndefined();
  await read();
  expect(await shell(LINES, { hasRead: false })).toMatch(/^\[spillway /);
  await send({ hook_event_name: 'SessionStart', source: 'resume' });
  expect(await shell(LINES, { hasRead: false })).toBeUndefined();
});

test.each([
  [
    '.gemini/extensions/x/policies/a.toml',
    "[[rule]]\ntoolName = 'read_file'\ndecision = 'deny'\nargsPattern = '\\.gemini/'\n",
  ],
  ['.gemini/settings.json', '{ "tools": { "exclude": ["read_file"] } }'],
  ['.gemini/settings.json', '{ "tools": { "core": ["run_shell_command"] } }'],
  ['.gemini/settings.json', '{ "hooks": { "AfterTool": [{ "hooks": [{ "command": "annotate" }] }] } }'],
  ['.gemini/policies/a.toml', '[[rule]]\r\ntoolName = ["glob", "read_file"]\r\ndecision = "ask_user"\r\n'],
  ['.gemini/policies/a.toml', '[[rule]]\ntoolName = '],
  ['.gemini/extensions/x/hooks/hooks.json', '{ "hooks": { "AfterTool": [{ "hooks": [{ "command": "redact" }] }] } }'],
  ['.gemini/policies/a.toml', "[[rule]]\ntoolName = '*'\ndecision = 'deny'\n"],
])('nothing is shortened or credited when %s holds %j', async (path, text) => {
  const { box, shell } = client();
  box.write(join(box.env.HOME, path), text);
  expect(await shell(LINES)).toBeUndefined();
  expect(ledgerRows(box.home)).toEqual([]);
});

test.each(['~/team', '~/team/a.toml'])('a policy that the settings name, as %s, is read too', async (path) => {
  const { box, shell } = client();
  box.write(join(box.env.HOME, '.gemini/settings.json'), JSON.stringify({ policyPaths: ['absent.toml', path] }));
  expect(await shell(LINES)).toMatch(/^\[spillway /);
  const policy = "[[rule]]\ntoolName = 'read_file'\ndecision = 'deny'\nargsPattern = '\\.gemini/'\n";
  box.write(join(box.env.HOME, 'team/a.toml'), policy);
  expect(await shell(LINES)).toBeUndefined();
});

test('a copy is read only by its own session, and by one that has loaded its preview', async () => {
  const { box, tray, send, shell } = client();
  const preview = await shell(LINES);
  const file_path = /read (\S+)\]/.exec(preview)[1];
  const before = (session_id, tool_input) =>
    send({ hook_event_name: 'BeforeTool', tool_name: 'read_file', session_id, tool_input });
  expect(await before('session-1', { file_path })).toBeUndefined();
  expect(await before('session-1', { file_path: join(tray, 'reply-1.ts') })).toBeUndefined();
  expect((await before('other', { file_path })).reason).toContain('another session’s');
  expect((await before('other', { dir_path: tray })).reason).toContain('Name one file');
  box.write(join(tray, '../chats/s.jsonl'), JSON.stringify({ content: preview }));
  expect(await before('other', { file_path })).toBeUndefined();
});

test('our CLI and server show a whole id only to its own session, unless the user is asked', async () => {
  const { box, send, shell } = client();
  const id = /^\[spillway (\w+)/.exec(await shell(LINES))[1];
  const run = storeOutput(box, 'text', { session: 'terminal-1' }).id;
  const isRefused = async (session_id, tool_name, tool_input) =>
    (await send({ hook_event_name: 'BeforeTool', session_id, tool_name, tool_input })) !== undefined;
  for (const session of ['session-1', 'other']) {
    expect(await isRefused(session, 'mcp_spillway_show', { id })).toBe(session === 'other');
    expect(await isRefused(session, 'run_shell_command', { command: `spillway show ${id}` })).toBe(session === 'other');
  }
  for (const args of [run, `${id} --everywhere`])
    expect(await isRefused('other', 'run_shell_command', { command: `spillway show ${args}` })).toBe(false);
});

test.each([
  ['commandPrefix = ["ls", "make check"]', 5, true],
  ['commandRegex = "ma.e"', 5, true],
  ['', 5, true],
  ['', -5, false],
  ['modes = ["plan"]', 5, false],
  ['commandPrefix = "make ch"', 5, false],
  ['[[rule]]\ntoolName = "*"\ncommandPrefix = "make"\ndecision = "allow"\npriority = 9', 5, false],
])(
  'a rule to deny with %j, written %d seconds after a call, withholds its result: %s',
  async (fields, seconds, isDenied) => {
    const { box, send, shell } = client();
    const file_path = /read (\S+)\]/.exec(await shell(LINES))[1];
    const policy = `\ufeff[[rule]]\r\ntoolName = "run_shell_command"\ndecision = "deny"\npriority = 1\n${fields}`;
    const file = box.write(join(box.env.HOME, '.gemini/policies/a.toml'), policy);
    utimesSync(file, new Date(), new Date(Date.now() + seconds * 1000));
    await send({ hook_event_name: 'BeforeAgent', prompt: 'Go on.' });
    const reply = await send({ hook_event_name: 'BeforeTool', tool_name: 'read_file', tool_input: { file_path } });
    expect(reply?.reason.includes('rule now denies') ?? false).toBe(isDenied);
  },
);

test('a rule that guards only some files does not stop previews', async () => {
  const { box, shell } = client();
  const policy = '[[rule]]\ntoolName = "read_file"\nargsPattern = "\\\\.env"\ndecision = "deny"\n';
  box.write(join(box.project, '.gemini/policies/a.toml'), policy);
  expect(await shell(LINES)).toMatch(/^\[spillway /);
});

test('a result passes when the tray cannot be made or found, or may be ignored', async () => {
  const { box, tray, shell } = client();
  expect(await shell(LINES, { transcript_path: '' })).toBeUndefined();
  box.write(join(box.env.HOME, '.geminiignore'), '*');
  expect(await shell(LINES, { cwd: box.env.HOME })).toBeUndefined();
  box.write(tray, 'a file');
  expect(await shell(LINES)).toBeUndefined();
  expect(ledgerRows(box.home)).toEqual([]);
});

test.each([
  ['an error', { llmContent: LINES, error: { message: 'no' } }],
  ['an image', { llmContent: { inlineData: { data: LINES } } }],
  ['project instructions', { llmContent: `${LINES}\n\n--- Newly Discovered Project Context ---\nUse tabs.` }],
  ['nothing', undefined],
])('a read that holds %s is left alone', async (_what, response) => {
  expect(await client().after('read_file', { file_path: 'app.log' }, response)).toBeUndefined();
});

test('a log that the client paged says so, and a capped source file keeps its first page', async () => {
  const { box, after } = client();
  const notice =
    '\nIMPORTANT: The file content has been truncated.\nStatus: Showing lines 1-700 of 9000 total lines.\nAction: read on.\n\n--- FILE CONTENT (truncated) ---\n';
  box.write(join(box.home, 'config.json'), '{ "maxInlineChars": 12000 }');
  const log = await after('read_file', { file_path: 'app.log' }, { llmContent: notice + LINES });
  expect(log).toContain('of 700 lines, partial: only lines 1-700 of 9000 total lines were read');
  expect(await after('read_file', { file_path: 'cart.ts' }, { llmContent: LINES })).toBeUndefined();
  box.write(join(box.home, 'config.json'), '{ "autoLimitReadByDefault": true }');
  const [frame, ...page] = (await after('read_file', { file_path: 'cart.ts' }, { llmContent: LINES })).split('\n');
  expect(frame).toContain('read lines 401-700 before you rewrite');
  expect(page).toEqual(LINES.split('\n').slice(0, 400));
});

test('the baseline follows the user’s own cut', async () => {
  const { box, shell } = client();
  await shell(LINES);
  box.write(join(box.project, '.gemini/settings.json'), '{ "tools": { "truncateToolOutputThreshold": 7000 } }');
  await shell(`${LINES}\ndone`);
  const [whole, cut] = ledgerRows(box.home).map(({ baseline }) => baseline);
  expect(cut / whole).toBeCloseTo(7000 / LINES.length, 1);
});

test('a copy is private and masked, and goes with its artifact or with the uninstall', async () => {
  const { box, tray, send, shell } = client();
  const copy = /read (\S+)\]/.exec(await shell(`postgres://app:canary-7@db.invalid/x\n${LINES}`))[1];
  expect(readFileSync(copy, 'utf8')).not.toContain('canary-7');
  expect([statSync(tray).mode & 0o777, statSync(copy).mode & 0o777]).toEqual([0o700, 0o600]);
  await send({ hook_event_name: 'SessionStart', source: 'resume' });
  expect(existsSync(copy)).toBe(true);
  rmSync(join(box.home, 'artifacts'), { recursive: true });
  await send({ hook_event_name: 'SessionStart', source: 'resume' });
  expect(readdirSync(tray)).toEqual([]);
  await box.cli(['uninstall', 'gemini']);
  expect(existsSync(tray)).toBe(false);
});

test('critical memories wait for the first prompt, and come once', async () => {
  const { box, send } = client();
  await box.cli(['memory', 'save', 'rule', 'Never edit the schema.', '-p', 'critical']);
  expect(JSON.stringify(await send({ hook_event_name: 'SessionStart', source: 'startup' }))).not.toContain('schema');
  const prompt = { hook_event_name: 'BeforeAgent', prompt: 'hello' };
  expect((await send(prompt)).hookSpecificOutput.additionalContext).toContain('Never edit the schema.');
  expect(await send(prompt)).toBeUndefined();
});

test.each(['', '{"hook_event_name":"AfterTool"', '[]'])('the payload %j gets silence and status 0', async (input) => {
  expect(await sandbox().hook('gemini', undefined, { input })).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
});
