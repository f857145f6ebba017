import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { PLUGIN } from '../support/build-plugin.js';
import { sandbox } from '../support/sandbox.js';

const settingsOf = (box) => join(box.env.HOME, '.openclaw/openclaw.json');

test.each([
  '{\n  // mine\n  "gateway": { "port": 1 },\n}\n',
  '\uFEFF{\r\n  "plugins": { "allow": ["other"], "entries": { "other": { "enabled": true } } }\r\n}\r\n',
])('OpenClaw: installing twice and uninstalling leaves %j as it was', async (text) => {
  const box = sandbox();
  const file = box.write(settingsOf(box), text);
  await box.cli(['install', 'openclaw']);
  const once = readFileSync(file, 'utf8');
  await box.cli(['install', 'openclaw']);
  expect(readFileSync(file, 'utf8')).toBe(once);
  const { entries, allow } = parse(once.replace('\uFEFF', '')).plugins;
  expect(entries.spillway).toEqual({ enabled: true, hooks: { allowConversationAccess: true } });
  expect(allow).toEqual(text.includes('allow') ? ['spillway', 'other'] : undefined);
  await box.cli(['uninstall', 'openclaw']);
  expect(readFileSync(file, 'utf8')).toBe(text);
  expect(readdirSync(join(file, '..'))).toEqual(['openclaw.json']);
});

test.each(["{ gateway: { mode: 'local' } }", '{ "plugins": { "$include": "./plugins.json5" } }'])(
  'OpenClaw: %s is refused, with the host’s own commands to use',
  async (text) => {
    const box = sandbox();
    const file = box.write(settingsOf(box), text);
    const { exitCode, stderr } = await box.cli(['install', 'openclaw']);
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/openclaw\.json: [\s\S]*openclaw plugins install /);
    expect(readFileSync(file, 'utf8')).toBe(text);
    expect(readdirSync(join(file, '..'))).toEqual(['openclaw.json']);
  },
);

test('opencode: doctor notices a copy from another release, and uninstall leaves nothing', async () => {
  const box = sandbox();
  await box.cli(['install', 'opencode']);
  const folder = join(box.env.HOME, '.config/opencode/plugins');
  expect((await box.cli(['doctor', 'opencode'])).stdout).toContain('installed as');
  appendFileSync(join(folder, 'spillway.js'), '\n');
  expect((await box.cli(['doctor', 'opencode'])).stdout).toContain('is from another release');
  await box.cli(['uninstall', 'opencode']);
  expect(existsSync(folder)).toBe(false);
});

test.each([
  ['openclaw', '.openclaw/extensions/spillway/dist/plugin.mjs'],
  ['pi', '.pi/agent/extensions/spillway/plugin.mjs'],
])('%s: doctor says how to mend a copy that is gone', async (host, copy) => {
  const box = sandbox();
  await box.cli(['install', host]);
  rmSync(join(box.env.HOME, copy));
  expect(await box.cli(['doctor', host])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining(`is gone. Run: spillway install ${host}`),
  });
});

test('opencode: another plugin of our name is left alone', async () => {
  const box = sandbox();
  const file = box.write(join(box.env.HOME, '.config/opencode/plugins/spillway.js'), 'theirs');
  expect((await box.cli(['install', 'opencode'])).stderr).toContain('is not ours');
  await box.cli(['uninstall', 'opencode']);
  expect(readFileSync(file, 'utf8')).toBe('theirs');
});

test('the plugin’s manifests agree on its version', () => {
  const versionIn = (file) => JSON.parse(readFileSync(join(PLUGIN, file), 'utf8')).version;
  expect(versionIn('package.json')).toBe(versionIn('.claude-plugin/plugin.json'));
});
