import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PLUGIN } from '../support/build-plugin.js';
import { claudeCode, noisyLog } from '../support/claude-code.js';
import { sandbox } from '../support/sandbox.js';

const OTHER_HOOK =
  '{\n  // mine\n  "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "rtk hook claude"}]}]}\n}\n';

function user() {
  const box = sandbox();
  const config = box.env.CLAUDE_CONFIG_DIR;
  mkdirSync(config);
  return { ...box, config, settings: join(config, 'settings.json'), link: join(config, 'skills', 'spillway') };
}

test('installing twice and uninstalling leaves linked settings as they were, and nothing of ours', async () => {
  const { cli, write, root, config, settings, link } = user();
  symlinkSync(write(join(root, 'dotfiles.json'), OTHER_HOOK), settings);
  for (const _time of [1, 2]) expect((await cli(['install', 'claude-code'])).exitCode).toBe(0);
  expect(realpathSync(link)).toBe(realpathSync(PLUGIN));
  expect((await cli(['doctor', 'claude-code'])).stdout).toMatch(/clash +the PreToolUse hook `rtk hook claude`/);
  expect((await cli(['uninstall'])).exitCode).toBe(0);
  expect(readdirSync(config)).toEqual(['settings.json']);
  expect(lstatSync(settings).isSymbolicLink()).toBe(true);
  expect(readFileSync(settings, 'utf8')).toBe(OTHER_HOOK);
});

test('settings that cannot be parsed are reported and untouched', async () => {
  const { cli, write, settings, link } = user();
  write(settings, '{"model": "x",, }');
  const { exitCode, stderr } = await cli(['install', 'claude-code']);
  expect([exitCode, existsSync(link), readFileSync(settings, 'utf8')]).toEqual([1, false, '{"model": "x",, }']);
  expect(stderr).toContain('settings.json: line 1 is not valid JSON');
});

test('a skill of the user’s with our name is never replaced or removed', async () => {
  const { cli, write, link } = user();
  const skill = write(join(link, 'SKILL.md'), 'mine');
  expect((await cli(['install', 'claude-code'])).stderr).toContain('is in the way');
  await cli(['uninstall', 'claude-code']);
  expect(readFileSync(skill, 'utf8')).toBe('mine');
});

test('a marketplace install is not doubled', async () => {
  const { cli, write, settings, link } = user();
  write(settings, '{"enabledPlugins": {"spillway@spillway": true}}');
  expect((await cli(['install', 'claude-code'])).stdout).toContain('Already installed');
  expect(existsSync(link)).toBe(false);
});

test('doctor names a setting that turns hooks off', async () => {
  const { cli, write, settings } = user();
  write(settings, '{"disableAllHooks": true}');
  await cli(['install']);
  const { exitCode, stdout } = await cli(['doctor', '--json']);
  expect(exitCode).toBe(1);
  expect(JSON.parse(stdout).findings).toContainEqual({
    level: 'problem',
    topic: 'claude-code settings',
    detail: expect.stringContaining('disableAllHooks'),
  });
});

test.skipIf(process.platform === 'win32')(
  'an old client gets command hooks, which go when mods come, or with the uninstall',
  async () => {
    const { cli, hook, write, root, project, env, settings } = user();
    write(settings, OTHER_HOOK);
    chmodSync(write(join(root, 'bin/claude'), '#!/bin/sh\necho "2.1.310 (Claude Code)"\n'), 0o755);
    env.PATH = `${join(root, 'bin')}:${env.PATH}`;
    const start = (more) =>
      hook(
        'claude-code',
        { hook_event_name: 'SessionStart', session_id: 'one', cwd: project },
        { env: { CLAUDE_PLUGIN_ROOT: PLUGIN, ...more } },
      );
    await cli(['install', 'claude-code']);
    expect(readFileSync(settings, 'utf8').match(/hook\.cjs/g)).toHaveLength(6);
    // A client that the agent started has inherited the variable.
    expect((await start({ SPILLWAY_MOD: 'its-parent' })).stdout).toBe('');
    await cli(['uninstall', 'claude-code']);
    expect(readFileSync(settings, 'utf8')).toBe(OTHER_HOOK);
    expect((await start()).stdout).toContain('To add command hooks');

    await cli(['install', 'claude-code']);
    expect((await start({ SPILLWAY_MOD: 'one' })).stdout).toContain('To remove them');
    expect((await cli(['doctor', 'claude-code'])).stdout).toMatch(/limited .*To remove them/);
    await cli(['install', 'claude-code']);
    expect(readFileSync(settings, 'utf8')).toBe(OTHER_HOOK);
    await start();
    expect(await cli(['doctor', 'claude-code'])).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining('To add command hooks'),
    });
  },
);

test.each([
  ['is not installed', [], {}, 1],
  ['is given as a folder', ['--plugin-dir', PLUGIN], {}, 0],
  ['is not in the given folder', ['--plugin-dir', '.'], {}, 1],
  ['is disabled', ['--plugin-dir', PLUGIN], { SPILLWAY_DISABLED: '1' }, 1],
  ['is left out by bare mode', ['--plugin-dir', PLUGIN], { CLAUDE_CODE_SIMPLE: '1' }, 1],
  ['is not enabled', ['--plugin-dir', PLUGIN], { SPILLWAY_ENABLED: 'false' }, 1],
])('doctor --require, when Spillway %s', async (_state, more, env, status) => {
  expect((await user().cli(['doctor', 'claude-code', '--require', ...more], { env })).exitCode).toBe(status);
});

test('the uninstall says what becomes of previews, if there are any', async () => {
  const box = user();
  const uninstalled = async () => (await box.cli(['install', 'claude-code'])) && (await box.cli(['uninstall'])).stdout;
  expect(await uninstalled()).not.toContain('previews');
  await box.hook('claude-code', claudeCode(box).bash('make', noisyLog(500)));
  expect(await uninstalled()).toContain(`Their text stays in ${join(box.home, 'artifacts', 'ID.json')}`);
});
