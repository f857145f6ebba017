import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { spillwayHome } from '../../src/config/home.ts';
import { projectAt } from '../../src/config/project.ts';
import { DEFAULT_SETTINGS, SETTING_NAMES, SETTINGS, variableOf } from '../../src/config/schema.ts';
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
    ['{\n"mode": “tidy”}', 'spillway.config.json: line 2 is not valid JSON'],
    ['[]', 'the settings must be an object'],
    ['{"version": 2}', 'version must be 1, not 2'],
    ['{"mode": "tidy", "mode": "preview"}', 'line 1 gives "mode" a second time'],
    [Buffer.from('\ufeff{}', 'utf16le'), 'spillway.config.json: this is not UTF-8 text'],
    [' '.repeat(1_000_001), 'over the limit of 1000000'],
    ['['.repeat(200_000), 'nested more than 100 deep'],
  ])('a file that cannot be read turns Spillway off, and is named with the cause (%#)', (content, message) => {
    const { settings, warnings } = withProjectFile(content).runtime();
    expect(warnings).toEqual([expect.stringContaining(message)]);
    expect(settings).toMatchObject({ enabled: false, maskSecrets: true, maxStoreMegabytes: 500 });
  });

  test('nothing is pruned while the user’s own file cannot be read', () => {
    const box = sandbox();
    box.write(join(box.home, 'config.json'), '{"maxStoreMegabytes": 5000,, }');
    expect(box.runtime().settings.maxStoreMegabytes).toBeGreaterThan(5000);
  });

  test('a wrong value gives way to the one before it, and the rest of its file holds', () => {
    const box = withProjectFile('{"recallLimit": 50, "maxInlineChars": "12k", "mode": "tidy"}');
    box.write(join(box.home, 'config.json'), '{"recallLimit": 5}');
    const { settings, warnings } = box.runtime();
    expect(settings).toEqual({ ...DEFAULT_SETTINGS, recallLimit: 5, mode: 'tidy' });
    expect(warnings).toEqual([
      expect.stringContaining('recallLimit must be a whole number from 1 to 20, not 50. It is ignored'),
      expect.stringContaining('maxInlineChars must be a whole number of 1000 or more, not "12k".'),
    ]);
  });

  test.each([
    ['enabled', 'nope', false],
    ['longSessions.mode', 'of', 'off'],
    ['promptCache.keepWarm', 'flase', false],
    ['execRewriteBackend', 'none', 'off'],
    ['maxStoreMegabytes', '5GB', Number.MAX_SAFE_INTEGER],
    ['maskSecrets', 'maybe', true],
  ])('a wrong %s does no more than was meant', (name, text, value) => {
    const { settings, warnings } = sandbox({ [variableOf(name)]: text }).runtime();
    expect(settings[name]).toBe(value);
    expect(warnings).toEqual([expect.stringMatching(`^${variableOf(name)} must be .*, not "${text}"`)]);
  });

  test('a value in quotes reads as it would in a variable', () => {
    const box = withProjectFile('{"recallLimit": "5", "enablePromptRecall": "off", "leaveAlone": "pytest"}');
    const { settings, warnings } = box.runtime();
    expect(settings).toMatchObject({ recallLimit: 5, enablePromptRecall: false, leaveAlone: ['pytest'] });
    expect(warnings).toEqual([]);
  });

  test.each([
    ['longSessions.mode', 'auto', 'suggest', 'suggest'],
    ['longSessions.mode', 'sweep', 'off', 'off'],
    ['longSessions.mode', 'off', 'suggest', 'off'],
    ['longSessions.mode', 'sweep', 'auto', 'sweep'],
    ['promptCache.keepWarm', true, false, false],
    ['promptCache.keepWarm', false, true, false],
    ['promptCache.keepWarmWhileIdle', false, true, false],
    ['execRewriteBackend', 'head', 'rtk', 'head'],
    ['enabled', false, true, false],
  ])('a project can ask only for less: %s %s, and the project’s %s', (name, own, asked, result) => {
    const box = withProjectFile(JSON.stringify({ [name]: asked }));
    box.write(join(box.home, 'config.json'), JSON.stringify({ [name]: own }));
    const { settings, warnings } = box.runtime();
    expect(settings[name]).toBe(result);
    expect(warnings).toHaveLength(asked === result ? 0 : 1);
  });

  test('a project can turn off every switch of the prompt cache', () => {
    const switches = SETTING_NAMES.filter((name) => /^promptCache/.test(name) && SETTINGS[name].fallback === true);
    const off = Object.fromEntries(switches.map((name) => [name, false]));
    expect(switches.length).toBeGreaterThan(1);
    expect(withProjectFile(JSON.stringify(off)).runtime().settings).toMatchObject(off);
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
