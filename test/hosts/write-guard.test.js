import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { drive as driveOpenClaw } from './openclaw/drive.js';
import { installClient } from './support/client.js';
import { playIsolated } from './support/isolate.js';

const LINE = 'DB_PASSWORD=[masked#0a1b2c3d]';
const HERE_DOCUMENT = `cat > by-shell.env <<'EOF'\n${LINE}\nEOF`;
const play = (host, scenario) => playIsolated(new URL(`${host}/player.js`, import.meta.url), scenario);

/** `write(path)` is the host's file tool, and `shell` its shell tool, each as [tool, input]. */
function steps(write, shell) {
  const calls = { shell, once: write('once.env'), first: write('meant.env'), repeat: write('meant.env') };
  return [...Object.entries(calls).map(([name, [tool, input]]) => ({ name, tool, input })), { text: 'Done.' }];
}

const SESSIONS = {
  codex: () =>
    play('codex', {
      model: 'gpt-5.5',
      sandbox: 'danger-full-access',
      commands: [['install', 'codex']],
      prompts: ['Write it.'],
      steps: steps(
        (path) => ['apply_patch', `*** Begin Patch\n*** Add File: ${path}\n+${LINE}\n*** End Patch`],
        ['exec_command', { cmd: HERE_DOCUMENT }],
      ),
    }),
  gemini: () =>
    play('gemini', {
      homeFiles: {
        '.gemini/policies/own.toml': `[[rule]]\ntoolName = ["write_file", "run_shell_command"]\ndecision = "allow"\npriority = 100\n`,
      },
      env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
      commands: [['install', 'gemini']],
      prompts: ['Write it.'],
      steps: steps(
        (file_path) => ['write_file', { file_path, content: LINE }],
        ['run_shell_command', { command: HERE_DOCUMENT }],
      ),
    }),
  opencode: async () =>
    play('opencode', {
      modules: await installClient(new URL('opencode/', import.meta.url)),
      before: [['install', 'opencode']],
      prompts: ['write it'],
      steps: steps(
        (path) => ['write', { filePath: `{{project}}/${path}`, content: LINE }],
        ['bash', { command: HERE_DOCUMENT }],
      ),
    }),
  openclaw: () =>
    driveOpenClaw({
      script: [{ spillway: ['install', 'openclaw'] }, { local: 'go' }],
      steps: steps((path) => ['write', { path, content: LINE }], ['exec', { command: HERE_DOCUMENT }]),
    }),
};

test.each(Object.keys(SESSIONS))('%s writes a mask into a file only when the model repeats the call', async (host) => {
  const { seen, project, remove } = await SESSIONS[host]();
  onTestFinished(remove);
  for (const name of ['shell', 'once', 'first']) expect(seen[name]).toContain('repeat this call unchanged');
  expect(['by-shell.env', 'once.env'].filter((name) => existsSync(join(project, name)))).toEqual([]);
  expect(readFileSync(join(project, 'meant.env'), 'utf8')).toContain(LINE);
});
