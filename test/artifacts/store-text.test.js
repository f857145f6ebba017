import { expect, test } from 'vitest';
import { readArtifact, storedIds } from '../../src/artifacts/artifact-file.ts';
import { lineageOf, noteParent } from '../../src/artifacts/lineage.ts';
import { callStore } from '../../src/artifacts/store-call.ts';
import { storeText } from '../../src/artifacts/store-text.ts';
import { spillOutsideHost } from '../../src/cli/outside-host.ts';
import { maskSecrets } from '../../src/rules/secrets.ts';
import { sandbox } from '../support/sandbox.js';

const KEY = `ghp_${'a1B2c3'.repeat(6)}`;
const from = (session) => ({ host: 'test', session });
const shell = (id, command) => ({ id, name: 'Bash', kind: 'shell', command, input: { command } });

test('a secret reaches no file, through the text, the subject or a key line', () => {
  const box = sandbox();
  const about = { tool: 'thinking', subject: `curl -u ${KEY}`, rule: 'r', summary: [`used ${KEY}`] };
  expect(storeText(box.runtime(), from('first'), about, `the key is ${KEY}\n`).masked).toBe(1);
  expect(box.storedText()).toContain('the key is ghp_[masked#');
  expect(box.storedText()).not.toContain(KEY);
});

test('a call is stored once, also by a session that came from its own', () => {
  const box = sandbox();
  const failed = { text: 'Exit code 3\nerror: no such table\ndone', isError: true };
  const first = callStore(box.runtime(), from('first'), 'r').result(shell('a', 'make'), failed);
  expect(first).toMatchObject({ subject: 'make', exitCode: 3, summary: ['error: no such table'] });
  noteParent(box.home, 'second', 'first');
  const store = callStore(box.runtime(), from('second'), 'r');
  expect(store.result(shell('a', 'make'), failed).id).toBe(first.id);
  expect(store.result(shell('b', 'make'), { text: `[spillway ${first.id}: 1 of 3 lines]` }).id).toBe(first.id);
  expect(storedIds(box.home)).toHaveLength(1);
  // Some providers give every call the same id.
  const other = store.result(shell('a', 'make'), { text: 'built', isError: false });
  expect(readArtifact(box.home, other.id).lines).toEqual(['built']);
});

test('a session comes from its parent’s parents, and not from its children', () => {
  const { home } = sandbox();
  noteParent(home, 'second', 'first');
  noteParent(home, 'third', 'second');
  expect(lineageOf(home, 'third')).toEqual(['third', 'second', 'first']);
  expect(lineageOf(home, 'first')).toEqual(['first']);
});

test('the output of a secret source is never hidden, and is stored only as masks', () => {
  const box = sandbox();
  const text = 'db.test:5432:shop:app:m9Kd2sQ7\n'.repeat(3000);
  const shortened = (subject) => spillOutsideHost({ tool: 'shell', toolName: 'Bash', subject, text }, box.runtime());
  expect(shortened('cat .pgpass')).toBeUndefined();
  const stored = callStore(box.runtime(), from('first'), 'r').result(shell('a', 'cat .pgpass; make'), { text });
  expect(stored.partial).toContain('the call may print a secret');
  const grep = { id: 'b', name: 'Grep', kind: 'search', target: 'shop', input: { path: '/home/dev/.pgpass' } };
  callStore(box.runtime(), from('first'), 'r').result(grep, { text });
  const about = { tool: 'Read', subject: '/home/dev/.pgpass', rule: 'r', summary: [text] };
  storeText(box.runtime(), from('first'), about, maskSecrets(text, box.runtime()));
  expect(box.storedText()).not.toContain('m9Kd2sQ7');
  expect(shortened('cat hosts')).toBeDefined();
});
