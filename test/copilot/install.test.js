import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { setup } from '../../src/hosts/copilot/setup.ts';
import { PLUGIN } from '../support/build-plugin.js';
import { sandbox } from '../support/sandbox.js';

function user() {
  const box = sandbox();
  const folder = join(box.env.HOME, '.copilot');
  const context = { env: box.env, cwd: box.project, pluginRoot: PLUGIN };
  const tree = () => readdirSync(box.env.HOME, { recursive: true }).sort();
  return { ...box, folder, file: join(folder, 'hooks', 'spillway.json'), context, tree };
}

test.each([
  ['nothing', () => {}],
  ['an empty folder', ({ folder }) => mkdirSync(folder)],
  ['an empty hooks folder', ({ folder }) => mkdirSync(join(folder, 'hooks'), { recursive: true })],
  ['other hooks', ({ folder, write }) => write(join(folder, 'hooks', 'own.json'), '{"version":1,"hooks":{}}')],
])('two installs and an uninstall give back a home with %s', (_what, arrange) => {
  const box = user();
  arrange(box);
  const before = box.tree();
  setup.install(box.context);
  const first = readFileSync(box.file, 'utf8');
  setup.install(box.context);
  expect(readFileSync(box.file, 'utf8')).toBe(first);
  expect(setup.isInstalled(box.context)).toBe(true);
  setup.uninstall(box.context);
  expect(box.tree()).toEqual(before);
});

test('the uninstall takes the copies of artifacts, and nothing else of a session', () => {
  const { folder, write, context } = user();
  setup.install(context);
  for (const name of ['events.jsonl', 'spillway/a.json']) write(join(folder, 'session-state', 's-1', name), '');
  setup.uninstall(context);
  expect(readdirSync(join(folder, 'session-state', 's-1'))).toEqual(['events.jsonl']);
});

test('a hook of the user’s in our file is never overwritten or deleted', () => {
  const { file, write, context } = user();
  write(file, '{"hooks":{"agentStop":[{"bash":"say done"}]}}');
  for (const step of [setup.install, setup.uninstall]) expect(() => step(context)).toThrow('agentStop hook');
  expect(existsSync(file)).toBe(true);
});

test('the hook before a tool succeeds with no Node, as a failure would deny the call', async () => {
  const { file, context, root } = user();
  setup.install(context);
  const [{ bash }] = JSON.parse(readFileSync(file, 'utf8')).hooks.preToolUse;
  const ran = await execa('/bin/sh', ['-c', bash], { env: { PATH: root }, extendEnv: false, reject: false, input: '' });
  expect(ran).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
});

test('doctor names a rival hook and a switch that turns hooks off', () => {
  const { folder, write, context } = user();
  setup.install(context);
  write(join(folder, 'hooks', 'own.json'), '{"disableAllHooks":true,"hooks":{"postToolUse":[{"bash":"redact"}]}}');
  write(join(folder, 'settings.json'), '// Mine.\n{"disableAllHooks":true}');
  const about = (name) => setup.check(context).flatMap(({ topic, detail }) => (topic === name ? [detail] : []));
  write(join(folder, 'installed-plugins/_direct/guard/hooks.json'), '{"hooks":{"postToolUse":[{"bash":"guard"}]}}');
  expect(about('clash')).toEqual([expect.stringContaining('`redact`'), expect.stringContaining('`guard`')]);
  expect(about('settings')).toEqual([expect.stringContaining('settings.json')]);
});
