import { existsSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setSetting, settingsFile, unsetSetting } from '../../src/cli/settings-file.ts';
import { sandbox } from '../support/sandbox.js';

function withFile(content, isProject = false) {
  const box = sandbox();
  const file = settingsFile({ cwd: box.project, env: box.env }, isProject);
  if (content !== undefined) box.write(file.path, content);
  return { box, file, text: () => readFileSync(file.path, 'utf8') };
}

test.each([
  ['maxInlineChars', '20000', 20_000],
  ['enabled', 'off', false],
  ['autoSaveMemories', 'True', true],
  ['longSessions.mode', 'off', 'off'],
  ['namespace', '2024', '2024'],
  ['leaveAlone', 'terraform plan, mcp__postgres__*', ['terraform plan', 'mcp__postgres__*']],
  ['leaveAlone', '["terraform plan", "cut -d, -f1"]', ['terraform plan', 'cut -d, -f1']],
])('%s set to %s is in force, in a private file', (name, typed, value) => {
  const { box, file } = withFile();
  setSetting(file, name, typed);
  expect(box.runtime().settings[name]).toEqual(value);
  if (process.platform !== 'win32') expect(statSync(file.path).mode & 0o777).toBe(0o600);
});

test.each([
  ['maxInlineChars', '12k', 'maxInlineChars must be a whole number of 1000 or more, not "12k".'],
  ['holdout', '', 'holdout must be a number from 0 to 1, not "".'],
  ['leaveAlone', '[terraform plan]', 'leaveAlone must be a list of texts, not "[terraform plan]".'],
  ['enabled', 'constructor', 'enabled must be true or false'],
  ['maxInlineChar', '9000', 'Did you mean "maxInlineChars"?'],
  ['maskSecrets', 'false', 'A project cannot set maskSecrets', true],
])('%s set to "%s" is refused before anything is written', (name, typed, message, isProject) => {
  const { file } = withFile(undefined, isProject);
  expect(() => setSetting(file, name, typed)).toThrow(message);
  expect(existsSync(file.path)).toBe(false);
});

test('a set and an unset give back the very same bytes', () => {
  const saved = '\uFEFF// mine\r\n{\r\n\t"mode": "tidy", // quiet\r\n\t/* later */\r\n}\r\n';
  const { box, file, text } = withFile(saved);
  setSetting(file, 'compression.threshold', '900');
  expect(box.runtime().userSettings).toEqual({ mode: 'tidy', 'compression.threshold': 900 });
  expect(unsetSetting(file, 'compression.threshold')).toBe(true);
  expect(text()).toBe(saved);
});

test('a setting is changed wherever the file gives it, even from a wrong value', () => {
  const { box, file, text } = withFile('{ "compression.auto": 7, "compression": { "auto": true /* why */ } }');
  setSetting(file, 'compression.auto', 'false');
  expect(text()).toBe('{ "compression.auto": false, "compression": { "auto": false /* why */ } }');
  unsetSetting(file, 'compression.auto');
  expect(box.runtime().userSettings).toEqual({});
});

test('unset takes out a mistyped name, and refuses one that is nowhere', () => {
  const { box, file } = withFile('{ "enabeld": false }');
  expect(unsetSetting(file, 'enabeld')).toBe(true);
  expect(box.runtime().warnings).toEqual([]);
  expect(unsetSetting(file, 'enabled')).toBe(false);
  expect(() => unsetSetting(file, 'enabeld')).toThrow('Did you mean "enabled"?');
});

test.each([
  ['{ "mode": ', 'line 1 is not valid JSON'],
  ['{ "version": 2 }', 'version must be 1'],
  ['[]', 'must be an object'],
])('the file %s is left alone', (saved, message) => {
  const { file, text } = withFile(saved);
  expect(() => setSetting(file, 'mode', 'tidy')).toThrow(message);
  expect(text()).toBe(saved);
});

test('a repository cannot lead the edit to another file', () => {
  const { box, file, text } = withFile(undefined, true);
  symlinkSync(box.write(join(box.root, 'other.json'), '{}'), file.path);
  expect(() => setSetting(file, 'mode', 'tidy')).toThrow('a link to a file outside the project');
  expect(text()).toBe('{}');
});

test('the commands say what is in force when that is not what was set', async () => {
  const { box, file } = withFile('{ "mode": "tidy" }', true);
  expect((await box.cli(['settings', 'set', 'mode', 'preview'])).stdout).toContain(
    `Here it is "tidy", from ${file.path}.`,
  );
  expect((await box.cli(['settings', 'unset', 'mode', '--project'])).stdout).toContain(`"preview", from ${box.home}`);
  const { stdout } = await box.cli(['settings', 'set', 'suggestFrom', '-1', '--json']);
  expect(JSON.parse(stdout)).toEqual({ name: 'suggestFrom', value: -1, path: join(box.home, 'config.json') });
  expect((await box.cli(['settings'])).stdout).toMatch(/\nenabled .*\nsuggestFrom +-1 \(set\).*The rest.*\nholdout /s);
});

test('another wrong value does not stop an edit, and is named', async () => {
  const { box, text } = withFile('{ "mode": "loud" }');
  const { exitCode, stderr } = await box.cli(['settings', 'set', 'holdout', '0.1']);
  expect([exitCode, JSON.parse(text()).holdout]).toEqual([0, 0.1]);
  expect(stderr).toContain('mode must be one of preview, tidy, not "loud"');
});
