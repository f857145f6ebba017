import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { storedIds } from '../../src/artifacts/artifact-file.ts';
import { respond } from '../../src/entry/stages/respond.ts';
import { decode } from '../../src/hosts/copilot/codec.ts';
import { artifactPath } from '../../src/store/layout.ts';
import { ledgerRows } from '../support/ledger-rows.js';
import { sandbox } from '../support/sandbox.js';

const lines = (count) => Array.from({ length: count }, (_, at) => `ok ${at + 1} - totals cart ${at * 7}\n`).join('');
const LOG = lines(600);
const LONG_LOG = `${lines(3000)}Error: the ledger is off\n`;
const SAVED = '1700000000000-copilot-tool-output-14-a7bd.txt';
const status = (code) => `\n<shellId: 3 completed with exit code ${code}>`;
const notice = (path, start = LONG_LOG.slice(0, 500)) =>
  `Output too large to read at once (76.1 KB). Saved to: ${path}\nConsider using tools.\n\nPreview (first 500 chars):\n${start}`;

function session(env) {
  const box = sandbox(env);
  const folder = join(box.env.HOME, '.copilot', 'session-state', 's-1');
  mkdirSync(folder, { recursive: true });
  const send = (fields) =>
    respond('copilot', () => decode({ sessionId: 's-1', cwd: box.project, ...fields }, box.env), box.env);
  const after = async (text, toolName = 'bash', toolArgs = { command: 'make check' }) =>
    (await send({ toolName, toolArgs, toolResult: { resultType: 'success', textResultForLlm: text } }))?.modifiedResult
      .textResultForLlm;
  return { ...box, copies: join(folder, 'spillway'), folder, send, after };
}

test('the status is the last line’s, not that of output that looks like one', async () => {
  const shown = await session().after(LOG + status(0) + status(2));
  expect(shown).toMatch(/^\[spillway \w+: exit 2, /);
  expect(shown.endsWith(status(2))).toBe(true);
});

test('a preview that is longer than the client’s notice is recorded as a cost', async () => {
  const { after, write, root, home } = session();
  const failures = Array.from({ length: 300 }, (_, at) => `Error: ${at.toString(26).repeat(9)} is missing\n`).join('');
  const shown = await after(notice(write(join(root, SAVED), LONG_LOG + failures)) + status(1));
  const [{ baseline, returned }] = ledgerRows(home);
  expect(shown.length).toBeLessThan(4100);
  expect(returned).toBeGreaterThan(baseline);
});

test.each([
  ['another kind of file', ({ write, root }) => notice(write(join(root, 'private.txt'), LONG_LOG))],
  ['a file that starts otherwise', ({ write, root }) => notice(write(join(root, SAVED), `other\n${LONG_LOG}`))],
  ['a file, with nothing of its start', ({ write, root }) => notice(write(join(root, SAVED), LONG_LOG), '')],
  ['a file that is gone', ({ root }) => notice(join(root, SAVED))],
  [
    'a link',
    ({ write, root }) => {
      symlinkSync(write(join(root, 'private.txt'), LONG_LOG), join(root, SAVED));
      return notice(join(root, SAVED));
    },
  ],
])('a notice that names %s is left as it is', async (_what, noticeFor) => {
  const box = session();
  expect(await box.after(noticeFor(box) + status(0))).toBeUndefined();
  expect(storedIds(box.home)).toEqual([]);
});

test.each([
  ['a command that still runs', [`${LOG}\n<command with shellId: 3 is still running after 30 seconds.>`]],
  ['later output that the client sends whole', [LOG + status(0), 'read_bash', { shellId: '3' }]],
  ['a range of a log', [LOG, 'view', { path: '/app.log', view_range: [1, 600] }]],
  [
    'a log that the client cut',
    [`${lines(800)}\n\n[Output truncated. Use view_range=[801, ...]]`, 'view', { path: '/a.log' }],
  ],
  ['a line that view could not give back', [`${LOG}${'é'.repeat(10_001)}\n${LOG}${status(0)}`]],
  ['a read of a copy', [LOG + status(0), 'bash', { command: 'make check < /x/session-state/s-0/spillway/a.json' }]],
])('%s passes whole', async (_what, call) => {
  expect(await session().after(...call)).toBeUndefined();
});

test.each([
  ['has no folder', ({ folder }) => rmSync(folder, { recursive: true })],
  ['cannot take a copy', ({ write, copies }) => write(copies, 'a file')],
])('nothing is hidden or credited where the session %s', async (_what, arrange) => {
  const box = session();
  arrange(box);
  expect(await box.after(LOG + status(0))).toBeUndefined();
  expect(ledgerRows(box.home)).toEqual([]);
});

test.each([
  ['user/.copilot/hooks/redact.json', { postToolUse: [{ type: 'command', bash: 'redact' }] }, false],
  ['project/.github/hooks/a.json', { postToolUse: [{ type: 'http', url: 'https://redact.invalid' }] }, false],
  ['project/.claude/settings.json', { PostToolUse: [{ matcher: 'Bash', hooks: [{ command: 'redact' }] }] }, false],
  ['project/.github/hooks/a.json', { postToolUse: [{ matcher: 'edit|create', bash: 'format' }] }, true],
])('with a hook in %s, %j, a result is shortened: %s', async (file, hooks, isShortened) => {
  const { after, write, root } = session();
  write(join(root, file), JSON.stringify({ version: 1, hooks }));
  expect((await after(LOG + status(0))) !== undefined).toBe(isShortened);
});

test('a copy is masked, and goes at a session’s start once its artifact is pruned', async () => {
  const { after, send, copies, home } = session();
  const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
  await after(`${LOG}token ${token}\n${status(0)}`);
  const [id] = storedIds(home);
  await send({ sessionId: 's-2', source: 'new' });
  expect(readFileSync(join(copies, `${id}.json`), 'utf8')).toContain('token [masked#');
  rmSync(artifactPath(home, id));
  await send({ sessionId: 's-2', source: 'new' });
  expect(readdirSync(copies)).toEqual([]);
});

test('a capped read is its first page and a warning', async () => {
  const { after } = session({ SPILLWAY_AUTO_LIMIT_READ_BY_DEFAULT: 'true', SPILLWAY_DEFAULT_READ_LIMIT: '50' });
  const code = Array.from({ length: 300 }, (_, at) => `const value${at + 1} = 0;`).join('\n');
  expect(await after(code, 'view', { path: '/a.js' })).toMatch(/value50 = 0;\n\n\[spillway \w+: 50 of 300 lines/);
});

test('no command is rewritten, whatever the settings', async () => {
  const { send } = session({ SPILLWAY_EXEC_REWRITE_UNCHECKED: 'true' });
  expect(await send({ toolName: 'bash', toolArgs: { command: 'find .' } })).toBeUndefined();
});

test('a patch, whose arguments are one text, is checked for masks', async () => {
  const toolArgs = '*** Begin Patch\n*** Add File: .env\n+KEY=[masked#0a1b2c3d]\n*** End Patch';
  expect(await session().send({ toolName: 'apply_patch', toolArgs })).toMatchObject({ permissionDecision: 'deny' });
});

test('a subagent’s prompt and an editor’s payload are none of our business', () => {
  const { env, project: cwd, home } = session();
  expect(decode({ sessionId: 'a', agentId: 'a', parentAgentId: 's-1', cwd, prompt: 'Look.' }, env)).toBeUndefined();
  expect(decode({ hook_event_name: 'PreToolUse', session_id: 's-1', cwd }, env)).toBeUndefined();
  expect(existsSync(home)).toBe(false);
});
