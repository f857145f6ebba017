import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { isOlder } from '../../src/core/versions.ts';
import { LINKED_PLUGIN, obstaclesTo } from '../../src/hosts/claude-code/obstacles.ts';
import { managedFiles } from '../../src/hosts/claude-code/settings-files.ts';
import { setup as claudeCode } from '../../src/hosts/claude-code/setup.ts';
import { setup as codex } from '../../src/hosts/codex/setup.ts';
import { setup as copilot } from '../../src/hosts/copilot/setup.ts';
import { setup as gemini } from '../../src/hosts/gemini/setup.ts';
import { ownNodeFindings } from '../../src/hosts/kit/installation.ts';
import { setup as openclaw } from '../../src/hosts/openclaw/setup.ts';
import { PLUGIN } from '../support/build-plugin.js';
import { sandbox } from '../support/sandbox.js';

const STARTING_NODE = [
  ['claude-code', claudeCode],
  ['codex', codex],
  ['copilot', copilot],
  ['gemini', gemini],
];

function user(setup) {
  const box = sandbox();
  const context = { env: box.env, cwd: box.project, pluginRoot: PLUGIN };
  const said = (level) =>
    setup
      .check(context)
      .flatMap((finding) => (finding.level === level ? [finding.detail] : []))
      .join('\n');
  function putOnPath(path, script) {
    chmodSync(box.write(join(box.root, path), script), 0o755);
    mkdirSync(join(box.root, 'bin'));
    symlinkSync(join(box.root, path), join(box.root, 'bin', path.split('/')[0]));
    box.env.PATH = join(box.root, 'bin') + delimiter + box.env.PATH;
  }
  return { ...box, context, said, putOnPath };
}

test.each([
  ['v18.20.8', true],
  ['v20.9.0', true],
  ['v20.12.0', false],
  ['v100.1.0', false],
  ['', false],
])('%j is older than 20.12: %s', (version, older) => {
  expect(isOlder(version, '>=20.12')).toBe(older);
  expect(ownNodeFindings(version)).toHaveLength(Number(older));
});

test.each(STARTING_NODE)('%s: an old Node on the PATH stops the install, and doctor names it', async (_name, setup) => {
  const { context, said, putOnPath } = user(setup);
  await setup.install(context);
  expect(said('problem')).toBe('');
  putOnPath('node/old', '#!/bin/sh\necho v18.20.8\n');
  expect(said('problem')).toMatch(/need Node 20\.12 or later, but .*node is v18\.20\.8/);
  await setup.uninstall(context);
  await expect(async () => setup.install(context)).rejects.toThrow('v18.20.8');
  expect(setup.isInstalled(context)).toBe(false);
});

test.each(STARTING_NODE)(
  '%s: running from a clone is said at once, and its removal is a problem',
  async (_name, setup) => {
    const { root, write, context, said } = user(setup);
    expect((await setup.install(context)).join()).not.toContain('clone');
    context.pluginRoot = join(root, 'clone', 'hooks');
    cpSync(join(PLUGIN, 'dist', 'hook.cjs'), join(context.pluginRoot, 'dist', 'hook.cjs'));
    for (const name of ['.git/HEAD', 'package.json']) write(join(root, 'clone', name), '');
    expect((await setup.install(context)).join()).toContain('--install-links');
    expect(said('limited')).toContain('--install-links');
    rmSync(join(root, 'clone'), { recursive: true });
    expect(said('problem')).toContain('is gone');
  },
);

test('Claude Code: a disabled plugin is a problem until it is enabled, as a link or from a marketplace', async () => {
  const { env, write, context, said } = user(claudeCode);
  const switchTo = (enabledPlugins) =>
    write(join(env.CLAUDE_CONFIG_DIR, 'settings.json'), JSON.stringify({ enabledPlugins }));
  switchTo({ [LINKED_PLUGIN]: false });
  await expect(claudeCode.install(context)).rejects.toThrow(`claude plugin enable ${LINKED_PLUGIN}`);
  expect(said('problem')).toContain(`disables ${LINKED_PLUGIN}`);
  switchTo({ [LINKED_PLUGIN]: true });
  expect([said('problem'), said('ok')]).toEqual(['', expect.stringContaining('linked to')]);
  expect(await claudeCode.uninstall(context)).toEqual([expect.stringContaining('Removed')]);
  switchTo({ 'spillway@spillway': false });
  expect(claudeCode.isInstalled(context)).toBe(true);
  expect(said('problem')).toContain('claude plugin enable spillway@spillway');
});

const FOLDER = { source: 'skills-dir' };
test.each([
  [{ 'managed-settings.json': { strictKnownMarketplaces: [] } }, /strictKnownMarketplaces in .*managed-settings\.json/],
  [{ 'managed-settings.d/10-a.json': { strictKnownMarketplaces: [{ source: 'github' }] } }, /10-a\.json blocks/],
  [{ 'managed-settings.d/a.json': { blockedMarketplaces: [FOLDER] } }, /blockedMarketplaces/],
  [{ 'managed-settings.d/a.json': { allowManagedHooksOnly: true } }, /allowManagedHooksOnly/],
  [{ 'managed-settings.json': { enabledPlugins: { [LINKED_PLUGIN]: false } } }, /Ask your administrator/],
  [
    {
      'managed-settings.json': { strictKnownMarketplaces: [] },
      'managed-settings.d/a.json': { strictKnownMarketplaces: [FOLDER] },
    },
    /^$/,
  ],
  [{ 'managed-settings.d/a.json.bak': { disableAllHooks: true } }, /^$/],
])('Claude Code: under the managed settings %j the obstacles are %s', (files, expected) => {
  const { root, write } = sandbox();
  for (const [name, settings] of Object.entries(files)) write(join(root, name), JSON.stringify(settings));
  expect(obstaclesTo(LINKED_PLUGIN, managedFiles(root), managedFiles(root)).join()).toMatch(expected);
});

test.each(['clawdbot.json', 'openclaw.json'])('OpenClaw: state in ~/.clawdbot/%s is used, and not hidden', (name) => {
  const { env, write, context } = user(openclaw);
  const file = write(join(env.HOME, '.clawdbot', name), '{"gateway": {"port": 1}}');
  expect(openclaw.isPresent(context)).toBe(true);
  openclaw.install(context);
  expect(existsSync(join(env.HOME, '.openclaw'))).toBe(false);
  expect(readdirSync(join(file, '..')).sort()).toEqual([name, 'extensions'].sort());
  expect(JSON.parse(readFileSync(file, 'utf8')).plugins.entries.spillway.enabled).toBe(true);
});

test('OpenClaw: a release that is too old and a denied plugin are named', () => {
  const { root, env, write, context, said, putOnPath } = user(openclaw);
  const release = (version) =>
    write(join(root, 'openclaw/package.json'), JSON.stringify({ name: 'openclaw', version }));
  putOnPath('openclaw/openclaw.mjs', '');
  release('2026.10.1');
  openclaw.install(context);
  expect(said('problem')).toBe('');
  write(join(env.HOME, '.openclaw/openclaw.json'), '{"plugins": {"deny": ["spillway"]}}');
  expect(() => openclaw.install(context)).toThrow('plugins.deny');
  release('2026.3.2');
  expect(said('problem')).toMatch(/OpenClaw 2026\.9\.6 or later, not 2026\.3\.2[\s\S]*plugins\.deny/);
  expect(() => openclaw.install(context)).toThrow('Not installed');
});
