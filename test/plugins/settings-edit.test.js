import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { editSettings, withListItem, withoutSetting, withSetting } from '../../src/hosts/kit/settings-edit.ts';
import { sandbox } from '../support/sandbox.js';

const add = (text) => withListItem(withSetting(text, ['a', 'b', 'ours'], { on: true }), ['a', 'list'], 'ours');
const undo = (text) => withoutSetting(withoutSetting(text, ['a', 'b', 'ours']), ['a', 'list', 0]);

test.each([
  '{}',
  '{"x":1}',
  '{ // why\n\t"a": {"b": {}, "list": []}, /* and */\n}\n',
  '{\r\n    "a": {\r\n        "list": ["theirs",],\r\n        "b": { "é": 1 }\r\n    }\r\n}\r\n',
  '// top\n{\n  "url": "http://x", "a": {\n    // nothing yet\n  }\n}',
])('an edit of %j is undone byte for byte', (text) => {
  const { a } = parse(add(text));
  expect([a.b.ours, a.list[0]]).toEqual([{ on: true }, 'ours']);
  expect(undo(add(text))).toBe(text);
});

test('any item can be taken out of a list, and the rest is still strict JSON', () => {
  const lists = fc.array(fc.string(), { minLength: 2 });
  const property = fc.property(lists, fc.nat(), fc.nat(4), (list, pick, indent) => {
    const at = pick % list.length;
    const edited = withoutSetting(JSON.stringify({ list }, null, indent), ['list', at]);
    expect(JSON.parse(edited).list).toEqual(list.toSpliced(at, 1));
  });
  fc.assert(property, { seed: 1 });
});

test('taking out a setting that follows a comment leaves the closing brace outside it', () => {
  expect(withoutSetting('{"x": 1, // note\n  "ours": 2}', ['ours'])).toBe('{"x": 1 // note\n}');
});

test('a linked file keeps its link, its mode and its byte-order mark', () => {
  const box = sandbox();
  const target = box.write(join(box.root, 'dot files/settings.json'), '\uFEFF{"x": 1}\n');
  const link = join(box.root, 'settings.json');
  chmodSync(target, 0o664);
  symlinkSync(target, link);
  editSettings(link, add);
  expect(readFileSync(target, 'utf8')).toContain('ours');
  editSettings(link, undo);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(statSync(target).mode & 0o777).toBe(0o664);
  expect(readFileSync(target, 'utf8')).toBe('\uFEFF{"x": 1}\n');
});

test('a file that we made goes again', () => {
  const file = join(sandbox().root, 'new/settings.json');
  editSettings(file, add);
  expect(JSON.parse(readFileSync(file, 'utf8')).a.list).toEqual(['ours']);
  editSettings(file, undo);
  expect(existsSync(file)).toBe(false);
});

test.each([
  ['{"x": 1,, }', /settings\.json: line 1 is not valid JSON/],
  ['{"a": []}', /settings\.json: a must be an object/],
])('%j is refused and left alone', (text, message) => {
  const box = sandbox();
  const file = box.write(join(box.root, 'settings.json'), text);
  expect(() => editSettings(file, add)).toThrow(message);
  expect(readFileSync(file, 'utf8')).toBe(text);
});
