import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { spillwayHome } from '../../src/config/home.ts';
import { projectAt } from '../../src/config/project.ts';
import { SETTING_NAMES, SETTINGS } from '../../src/config/schema.ts';
import { sandbox } from '../support/sandbox.js';

function withProjectFile(content, env) {
  const box = sandbox(env);
  box.write(join(box.project, 'spillway.config.json'), content);
  return box;
}

describe('settings', () => {
  test('each layer overrides the ones before it', () => {
    const box = withProjectFile('{"maxInlineChars": 3000, "recallLimit": 5, "defaultReadLimit": 50}', {
      SPILLWAY_RECALL_LIMIT: '6',
      SPILLWAY_DEFAULT_READ_LIMIT: '60',
    });
    box.write(join(box.home, 'config.json'), '{"mode": "tidy", "maxInlineChars": 2000}');
    expect(box.runtime({ defaultReadLimit: 70 }).settings).toMatchObject({
      maxRecallChars: 5000,
      mode: 'tidy',
      maxInlineChars: 3000,
      recallLimit: 6,
      defaultReadLimit: 70,
    });
  });

  test('every default is a value that its own setting accepts', () => {
    expect(SETTING_NAMES.filter((name) => !SETTINGS[name].schema().safeParse(SETTINGS[name].fallback).success)).toEqual(
      [],
    );
  });

  test.each([
    ['a byte-order mark', '\ufeff{"compression": {"threshold": 900}}'],
    ['CRLF, comments and trailing commas', '// é\r\n{\r\n/* mine */ "compression": {"threshold": 900,},\r\n}\r\n'],
    ['a dotted name', '{"compression.threshold": 900}'],
  ])('a file with %s reads like a clean one', (_how, content) => {
    expect(withProjectFile(content).runtime().settings['compression.threshold']).toBe(900);
  });

  test('an empty file sets nothing', () => {
    expect(withProjectFile('').runtime().settings).toEqual(sandbox().runtime().settings);
  });

  test.each([
    [
      '{"maxInlineChars": "12k"}',
      'spillway.config.json: maxInlineChars must be a whole number of 1000 or more, not "12k".',
    ],
    ['{\n"mode": “tidy”}', 'spillway.config.json: line 2 is not valid JSON'],
    ['[]', 'the settings must be an object'],
    ['{"version": 2}', 'version must be 1, not 2'],
    ['{"mode": "tidy", "mode": "preview"}', 'line 1 gives "mode" a second time'],
    [Buffer.from('\ufeff{}', 'utf16le'), 'spillway.config.json: this is not UTF-8 text'],
    [' '.repeat(1_000_001), 'over the limit of 1000000'],
    ['['.repeat(200_000), 'nested more than 100 deep'],
  ])('a bad file is refused with its name and the cause (%#)', (content, message) => {
    expect(() => withProjectFile(content).runtime()).toThrow(message);
  });

  test('a wrong variable is named', () => {
    expect(() => sandbox({ SPILLWAY_ENABLED: 'maybe' }).runtime()).toThrow(
      'SPILLWAY_ENABLED must be true or false, not "maybe".',
    );
  });

  test('a mistyped name gets the nearest real one', () => {
    expect(withProjectFile('{"maxInlineChar": 5000}').runtime().warnings).toEqual([
      expect.stringContaining('Did you mean "maxInlineChars"?'),
    ]);
  });

  test('a repository cannot name a program, turn masking off, skip the permission check or empty the store', () => {
    const hostile = {
      execRewriteRtkBinary: './evil',
      execRewriteUnchecked: true,
      maskSecrets: false,
      maxStoredArtifacts: 1,
      namespace: 'another-project',
    };
    const { settings, warnings } = withProjectFile(JSON.stringify(hostile)).runtime();
    expect(settings).toEqual(sandbox().runtime().settings);
    expect(warnings).toHaveLength(5);
  });

  test('a home written with a tilde is under the user’s home', () => {
    expect(spillwayHome({ HOME: '/home/dev', SPILLWAY_HOME: '~/state' })).toBe('/home/dev/state');
  });
});

test('worktrees and subfolders share a project, and namesakes do not', () => {
  const { root, env } = sandbox();
  const git = (cwd, ...args) =>
    execaSync('git', ['-c', 'user.name=dev', '-c', 'user.email=dev@example.com', ...args], { cwd, env });
  const [one, two, tree] = ['one/api', 'two/api', 'branch é'].map((name) => join(root, name));
  for (const folder of [one, two]) {
    mkdirSync(join(folder, 'src'), { recursive: true });
    git(folder, 'init');
  }
  git(one, 'commit', '--allow-empty', '-m', 'start');
  git(one, 'worktree', 'add', '--detach', tree);
  expect(projectAt(join(one, 'src'))).toEqual(projectAt(one));
  expect(projectAt(tree)).toEqual({ ...projectAt(one), root: tree });
  expect(projectAt(two).key).not.toBe(projectAt(one).key);
});
