import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PLUGIN } from '../support/build-plugin.js';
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
