import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { findProgram } from '../../src/config/find-program.ts';
import { PLUGIN } from '../support/build-plugin.js';
import { noisyLog } from '../support/claude-code.js';
import { sandbox } from '../support/sandbox.js';
import { SHELLS } from '../support/shells.js';

const { hooks } = JSON.parse(readFileSync(new URL('../../hooks/hooks.json', import.meta.url), 'utf8'));
const COMMANDS = [...new Set(Object.values(hooks).flatMap((groups) => groups[0].hooks.map(({ command }) => command)))];
const POWERSHELLS = ['pwsh', 'powershell'].flatMap((name) => findProgram(name, process.env) ?? []);
const STARTS = [
  ...[...SHELLS, ...(process.platform === 'win32' ? [] : ['sh'])].map((shell) => [shell, (command) => ['-c', command]]),
  // As the client does, which has no other way to hand PowerShell the plugin's folder.
  ...POWERSHELLS.map((shell) => [
    shell,
    (command) => ['-NoProfile', '-NonInteractive', '-Command', command.replace('{CLAUDE_', '{env:CLAUDE_')],
  ]),
];

test.each(STARTS)('every hook command starts under %s, from a folder with a space', async (shell, argumentsFor) => {
  const box = sandbox();
  const plugin = join(box.root, 'plug in');
  cpSync(PLUGIN, plugin, { recursive: true });
  const input = JSON.stringify({
    hook_event_name: 'PostToolUse',
    session_id: 'one',
    cwd: box.project,
    tool_name: 'PowerShell',
    tool_input: { command: 'make check' },
    tool_response: { stdout: noisyLog(500), stderr: '' },
  });
  const run = (command, more) =>
    execa(shell, argumentsFor(command), { input, env: { ...box.env, CLAUDE_PLUGIN_ROOT: plugin, ...more } });
  for (const command of COMMANDS) {
    const { stdout, stderr } = await run(command);
    expect([JSON.parse(stdout).hookSpecificOutput.updatedToolOutput.stdout, stderr]).toEqual([
      expect.stringMatching(/^\[spillway /),
      '',
    ]);
  }
  const besideMod = await run(COMMANDS[0], { SPILLWAY_MOD: 'one' });
  expect([besideMod.stdout, besideMod.stderr]).toEqual(['', '']);
});

test('the plugin starts no shell for a call', () => {
  expect(Object.keys(hooks)).toEqual(['SessionStart', 'SessionEnd']);
});
