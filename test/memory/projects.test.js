import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { saveCheckpoint } from '../../src/compression/checkpoint/save.ts';
import { situationOf } from '../../src/compression/situation.ts';
import { openRuntime } from '../../src/config/runtime.ts';
import { deleteMemory, getMemory, listMemories } from '../../src/memory/memories.ts';
import { saveMemory } from '../../src/memory/save-memory.ts';
import { projectFolder } from '../../src/store/layout.ts';
import { sessionIn } from '../support/prompting.js';
import { sandbox } from '../support/sandbox.js';

function disk() {
  const box = sandbox();
  const at = (name) => join(box.root, name);
  const open = (name) => openRuntime(at(name), box.env);
  return {
    box,
    at,
    open,
    repository: (name, url) => box.write(at(`${name}/.git/config`), url ? `[remote "origin"]\n\turl = ${url}\n` : ''),
    save: (name, key) => saveMemory(open(name), { key, content: key }),
    keys: (name) =>
      listMemories(open(name))
        .map(({ key }) => key)
        .sort(),
    move: (from, to) => renameSync(at(from), at(to)),
  };
}

test.each([true, false])(
  'memories follow a rename and back, and a newcomer at the old path gets none (git: %s)',
  (isGit) => {
    const { at, repository, save, keys, move } = disk();
    const make = (name) => (isGit ? repository(name) : mkdirSync(at(name)));
    make('app');
    save('app', 'deploy');
    move('app', 'shop');
    expect(keys('shop')).toEqual(['deploy']);
    make('app');
    expect(keys('app')).toEqual([]);
    save('app', 'other');
    move('app', 'spare');
    move('shop', 'app');
    expect([keys('app'), keys('spare')]).toEqual([['deploy'], ['other']]);
  },
);

test('they follow a copy whose original is gone, once, and never go to a second checkout or a namesake', () => {
  const { box, at, repository, save, keys } = disk();
  repository('a/app', 'https://me:hunter2@example.test/app.git');
  save('a/app', 'deploy');
  for (const name of ['second', 'moved', 'third']) cpSync(at('a/app'), at(name), { recursive: true });
  expect(keys('second')).toEqual([]);
  rmSync(at('a'), { recursive: true });
  repository('b/app', 'https://example.test/another.git');
  repository('c/app');
  expect(['b/app', 'c/app', 'moved', 'third'].map(keys)).toEqual([[], [], ['deploy'], []]);
  expect(box.storedText()).not.toContain('hunter2');
});

test("another repository at a project's old path gets nothing, even if it is opened first", () => {
  const { repository, save, keys, move } = disk();
  repository('app', 'one');
  save('app', 'deploy');
  move('app', 'shop');
  repository('app', 'two');
  expect([keys('app'), keys('shop')]).toEqual([[], ['deploy']]);
});

test('a changed remote changes nothing', () => {
  const { repository, save, keys } = disk();
  repository('app', 'one');
  save('app', 'deploy');
  repository('app', 'two');
  expect(keys('app')).toEqual(['deploy']);
});

test("a submodule shares its project's memories, and a repository that only lies inside does not", () => {
  const { box, at, repository, save, keys } = disk();
  for (const name of ['app', 'app/lib/core', 'app/lib/core/deep', 'app/stray']) repository(name);
  box.write(at('app/.gitmodules'), '[submodule "core"]\r\n\tpath = lib/core\r\n');
  box.write(at('app/lib/core/.gitmodules'), '[submodule "deep"]\n\tpath = deep\n');
  save('app', 'deploy');
  save('app/lib/core/deep', 'inner');
  expect(['app', 'app/lib/core', 'app/stray'].map(keys)).toEqual([['deploy', 'inner'], ['deploy', 'inner'], []]);
});

test("a submodule that has a store of its own keeps it, and sees the project's too", () => {
  const { box, at, open, repository, save, keys } = disk();
  for (const name of ['app', 'app/lib']) repository(name);
  save('app/lib', 'inner');
  save('app', 'deploy');
  box.write(at('app/.gitmodules'), '\tpath = lib\n');
  expect([keys('app'), keys('app/lib')]).toEqual([['deploy'], ['deploy', 'inner']]);
  expect(getMemory(open('app/lib'), 'deploy').content).toBe('deploy');
  expect([deleteMemory(open('app/lib'), 'deploy'), keys('app')]).toEqual([true, []]);
});

test('a store with no record of its place opens, and follows from then on', () => {
  const { box, open, repository, save, keys, move } = disk();
  repository('app');
  save('app', 'deploy');
  const place = join(projectFolder(box.home, open('app').project.key), 'place.json');
  rmSync(place);
  expect([keys('app'), existsSync(place)]).toEqual([['deploy'], true]);
  move('app', 'shop');
  expect(keys('shop')).toEqual(['deploy']);
});

test("asking where we left off gives the last checkpoint's next action, once", async () => {
  const box = sandbox();
  const situation = situationOf(box.runtime(), { host: 'cli', session: 'earlier', cwd: box.project });
  saveCheckpoint(situation, '## Rules\nNone.\n## Plan\nRefunds.\nNext action: sign the webhook\n## Manifest\nNone.');
  const session = sessionIn(box);
  expect(await sessionIn(box, 'other').prompt('add refunds')).toBe('');
  expect(await session.prompt('¿Dónde lo dejamos?')).toContain('Next action: sign the webhook');
  expect(await session.prompt('And what of the last session?')).toBe('');
});

test('a phrase is saved with no key, whether standard input is empty or left open, and is still a key for piped text', async () => {
  const box = sandbox();
  const save = async (phrase, options) => (await box.cli(['memory', 'save', phrase], options)).stdout;
  expect(await save('Use uv, not pip')).toBe('Saved memory use-uv-pip (normal).\n');
  expect(await save('Use uv, not pip', { input: undefined })).toMatch(/^Updated memory use-uv-pip /);
  expect(await save('Use uv or pip')).toMatch(/^Saved memory use-uv-pip-\w{6} /);
  await save('my key', { input: 'Piped' });
  expect(getMemory(box.runtime(), 'my key').content).toBe('Piped');
});
