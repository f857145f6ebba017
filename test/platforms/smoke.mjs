// Takes the bundles through a user's first day, on any system. It needs only Node, so that it also runs under Wine:
//   node test/platforms/smoke.mjs [PLUGIN_FOLDER]
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'spillway-smoke-')));
const [home, project, plugin] = ['Test User', 'my app', 'plug in/hooks'].map((name) => join(root, name));
fs.cpSync(process.argv[2] ?? fileURLToPath(new URL('../../hooks', import.meta.url)), plugin, { recursive: true });
for (const folder of [home, join(project, '.git')]) fs.mkdirSync(folder, { recursive: true });
const isWindows = process.platform === 'win32';
const env = {
  PATH: [dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter),
  SystemRoot: process.env.SystemRoot,
  [isWindows ? 'USERPROFILE' : 'HOME']: home,
  SPILLWAY_HOME: join(home, '.spillway'),
  CLAUDE_CONFIG_DIR: join(home, '.claude'),
};

function run(bundle, args, options) {
  const script = join(plugin, 'dist', bundle);
  const result = spawnSync(process.execPath, [script, ...args], { cwd: project, env, encoding: 'utf8', ...options });
  assert.equal(result.status, 0, `${args.join(' ')}: ${result.error ?? ''}${result.stdout}${result.stderr}`);
  return result.stdout;
}
const cli = (...args) => run('cli.cjs', args);
function hook(hook_event_name, fields) {
  const input = JSON.stringify({ hook_event_name, session_id: 'smoke', cwd: project, ...fields });
  return JSON.parse(run('hook.cjs', ['claude-code'], { input }) || '{}').hookSpecificOutput;
}

const CHECKS = {
  'a PowerShell log is shortened, masked, shown and found'() {
    const lines = Array.from({ length: 600 }, (_, at) => `INFO order ${at} moved to packed`);
    lines.splice(300, 0, 'ERROR order 7222 has no address', 'DB_PASSWORD=canary-7');
    const tool_response = { stdout: lines.join('\r\n'), stderr: '' };
    const reply = hook('PostToolUse', { tool_name: 'PowerShell', tool_input: { command: 'npm test' }, tool_response });
    const [, id] = /^\[spillway (\w{8}):[\s\S]*7222 has no address/.exec(reply.updatedToolOutput.stdout);
    const stored = cli('show', id, '--raw').replace(/\[masked#\w{8}\]/, 'canary-7');
    assert.equal(stored, tool_response.stdout);
    assert.doesNotMatch(cli('search', 'DB_PASSWORD'), /canary|No line/);
  },

  'a write of a mask is challenged once'() {
    const call = { tool_name: 'Write', tool_input: { file_path: join(project, '.env'), content: '[masked#0a1b2c3d]' } };
    assert.equal(hook('PreToolUse', call).permissionDecision, 'deny');
    assert.equal(hook('PreToolUse', call), undefined);
  },

  'a memory reaches the next session, however its drive is spelt'() {
    cli('memory', 'save', 'deploys', 'Deploy only from main.', '-p', 'critical');
    const cwd = project.replace(/^[a-z]:/i, (drive) => drive.toLowerCase());
    assert.match(hook('SessionStart', { source: 'startup', cwd }).additionalContext, /only from main/);
    hook('SessionEnd');
  },

  'run passes on a status, and stats and prune work'() {
    const script = join(plugin, 'dist', 'cli.cjs');
    const failing = spawnSync(process.execPath, [script, 'run', '--', 'node', '-e', 'process.exit(3)'], {
      cwd: project,
      env,
    });
    assert.equal(failing.status, 3, String(failing.stderr));
    cli('stats');
    assert.equal(JSON.parse(cli('prune', '--json')).kept, 1);
  },

  ...Object.fromEntries(
    ['claude-code', 'codex', 'copilot', 'gemini', 'opencode', 'openclaw', 'pi'].map((host) => [
      `${host} is installed twice, checked and uninstalled`,
      () => {
        for (const _time of [1, 2]) cli('install', host);
        assert.match(cli('doctor', host), /^ok +\S+ plugin /m);
        assert.match(cli('uninstall', host), /Removed/);
        assert.ok(fs.existsSync(join(plugin, 'dist', 'hook.cjs')));
      },
    ]),
  ),

  'no hook stood aside'() {
    assert.match(cli('doctor'), /no hook errors/);
  },
};

for (const [name, check] of Object.entries(CHECKS)) {
  try {
    check();
    console.log(`ok   ${name}`);
  } catch (error) {
    console.log(`FAIL ${name}\n${error.stack}`);
    process.exitCode = 1;
  }
}
fs.rmSync(root, { recursive: true, force: true });
