import { join } from 'node:path';
import { expect, test } from 'vitest';
import { handedSaveLine } from '../../src/core/handed-save.ts';
import { handedSaves } from '../../src/hosts/claude-code/sandboxed-saves.ts';
import { claudeCode } from '../support/claude-code.js';
import { sandbox } from '../support/sandbox.js';

test('a save that the sandbox could not make is made by the hook, with its input', async () => {
  const box = sandbox();
  const env = { SANDBOX_RUNTIME: '1', SPILLWAY_HOME: join(box.write(join(box.root, 'file'), ''), 'store') };
  const inside = await box.cli(['memory', 'save', 'deploy'], { env, input: 'Only from “main”.\nNever on Friday.' });
  expect([inside.exitCode, inside.stderr]).toEqual([0, expect.stringMatching(/^Not saved/)]);
  const { stdout } = await box.hook('claude-code', {
    hook_event_name: 'PostToolUse',
    session_id: 'one',
    cwd: box.project,
    tool_name: 'Bash',
    tool_input: { command: 'echo before; spillway memory save deploy < NOTES.md' },
    tool_response: { stdout: `before\n${inside.stderr}`, stderr: '' },
  });
  expect(JSON.parse(stdout).hookSpecificOutput.updatedToolOutput.stdout).toMatch(/^before\nSaved memory deploy/);
  expect((await box.cli(['memory', 'get', 'deploy'])).stdout).toContain('Only from “main”.\nNever on Friday.');
});

test('a save that was made in another project is refused', async () => {
  const box = sandbox();
  const printed = handedSaveLine({ args: ['memory', 'save', 'key', 'text'], input: '', cwd: box.root });
  const { stdout } = await box.hook(
    'claude-code',
    claudeCode(box).bash('(cd .. && spillway memory save key text)', printed),
  );
  expect(stdout).toContain('must be made in the project of the session');
  expect((await box.cli(['memory', 'get', 'key'])).exitCode).toBe(1);
});

const SAVE = ['memory', 'save', 'key', 'text'];
test.each([
  ['spillway memory save key text', [SAVE], 1],
  ['spillway memory save key "$NOTE"', [SAVE], 1],
  ['spillway memory save key text && spillway memory save key text', [SAVE, SAVE], 2],
  ['cat notes # spillway memory save key text', [SAVE], 0],
  ['./other; spillway memory save key text', [SAVE, SAVE], 0],
  ['./other || spillway memory save key other', [SAVE], 0],
  ['./other || spillway memory save key text', [[...SAVE, '-p', 'critical']], 0],
  ['./other || spillway memory save key "$NOTE"', [['memory', 'save', 'key', '--priority=critical']], 0],
  ['./other || spillway memory save key text', [['run', '--', 'touch', 'file']], 0],
])('only the saves that `%s` names are taken from its output', (command, printed, taken) => {
  const lines = printed.map((args) => handedSaveLine({ args, input: '', cwd: '/' }).trimEnd());
  expect(handedSaves(command, lines).size).toBe(taken);
});
