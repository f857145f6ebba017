import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openRuntime } from '../../src/config/runtime.ts';
import { deleteMemory, getMemory, listMemories } from '../../src/memory/memories.ts';
import { saveMemory } from '../../src/memory/save-memory.ts';
import { namespaceFolder } from '../../src/store/namespace.ts';
import { sandbox } from '../support/sandbox.js';

const keysOf = (memories) => memories.map(({ key }) => key).sort();

test('keys in any script and letter case stay apart, inside the store', () => {
  const runtime = sandbox().runtime();
  const keys = [
    'deploy',
    'Deploy',
    'DEPLOY',
    '部署',
    '配置',
    'ключ',
    '../../outside',
    'a/b',
    'a\\b',
    'con',
    '__proto__',
    '.',
  ];
  for (const key of keys) saveMemory(runtime, { key, content: `about ${key}` });
  expect(keys.map((key) => getMemory(runtime, key).content)).toEqual(keys.map((key) => `about ${key}`));
  const files = readdirSync(join(namespaceFolder(runtime), 'memories'));
  expect(new Set(files.map((name) => name.toLowerCase())).size).toBe(keys.length);
});

test('an accent is the same key however it is composed', () => {
  const runtime = sandbox().runtime();
  saveMemory(runtime, { key: 'cafe\u0301', content: 'x' });
  expect(getMemory(runtime, 'caf\u00e9').content).toBe('x');
});

test('saving again keeps the tags, the priority and the first date', () => {
  const runtime = sandbox().runtime();
  const { memory } = saveMemory(runtime, { key: 'k', content: 'one', tags: ['api'], priority: 'critical' });
  expect(
    saveMemory({ ...runtime, now: () => memory.createdAt + 5 }, { key: 'k', content: 'two\r\nlines\r\n' }),
  ).toMatchObject({
    replaced: true,
    memory: { ...memory, content: 'two\nlines', updatedAt: memory.createdAt + 5 },
  });
});

test.each([
  [{ key: ' ' }, 'A key must be'],
  [{ key: 'a\nb' }, 'on one line'],
  [{ key: 'postgres://app:canary-7@db.invalid' }, 'looks like a secret'],
  [{ content: ' \n' }, 'no content'],
  [{ content: 'a\0b\0' }, 'not UTF-8'],
  [{ content: 'x'.repeat(200_001) }, 'over the limit of 200000'],
  [{ priority: 'urgent' }, 'critical, normal, archive'],
])('a bad memory is refused with its cause (%#)', (change, cause) => {
  expect(() => saveMemory(sandbox().runtime(), { key: 'k', content: 'c', ...change })).toThrow(cause);
});

test('namesake repositories are apart; a worktree and a subfolder share', () => {
  const box = sandbox();
  const runtimeAt = (...path) => {
    mkdirSync(join(box.root, ...path), { recursive: true });
    return openRuntime(join(box.root, ...path), box.env);
  };
  box.write(join(box.root, 'one/api/.git/worktrees/fix/commondir'), '../..\n');
  box.write(join(box.root, 'fix/.git'), `gitdir: ${join(box.root, 'one/api/.git/worktrees/fix')}\n`);
  box.write(join(box.root, 'two/api/.git/HEAD'), '');
  saveMemory(runtimeAt('one/api'), { key: 'own', content: 'x' });
  expect(['one/api/src', 'fix', 'two/api'].map((path) => keysOf(listMemories(runtimeAt(path))))).toEqual([
    ['own'],
    ['own'],
    [],
  ]);
});

test('a user-wide memory is seen everywhere, unless the project has its key', () => {
  const box = sandbox();
  const [here, elsewhere] = [box.runtime(), box.runtime({ namespace: 'other' })];
  saveMemory(here, { key: 'editor', content: 'vim', scope: 'user' });
  saveMemory(here, { key: 'editor', content: 'helix' });
  expect([here, elsewhere].map((runtime) => listMemories(runtime).map(({ content }) => content))).toEqual([
    ['helix'],
    ['vim'],
  ]);
  expect(deleteMemory(elsewhere, 'editor')).toBe(false);
});

test('a query finds words in keys, tags and content', () => {
  const runtime = sandbox().runtime();
  saveMemory(runtime, { key: 'payments', content: 'Use Stripe' });
  saveMemory(runtime, { key: 'cards', content: 'Never stored', tags: ['Payment'] });
  saveMemory(runtime, { key: 'icons', content: 'Use lucide' });
  expect(keysOf(listMemories(runtime, { query: 'payments' }))).toEqual(['cards', 'payments']);
  expect(keysOf(listMemories(runtime, { query: 'stripe payment' }))).toEqual(['payments']);
});
