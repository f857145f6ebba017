import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { sources } from '../../rules/secrets/sources/whole-outputs.json';
import { maskOutput, maskSecrets } from '../../src/rules/secrets.ts';
import { sandbox } from '../support/sandbox.js';

const home = mkdtempSync(join(tmpdir(), 'spillway-test-'));
afterAll(() => rmSync(home, { recursive: true }));
const tagged = (text, where = home) => maskSecrets(text, { home: where, settings: { maskSecrets: true } });
const tagsIn = (text) => text.match(/(?<=\[masked#)\w{8}/g);
const mask = (text) => {
  const result = tagged(text);
  return { ...result, text: result.text.replace(/#\w{8}\]/g, ']') };
};
const forms = Object.values(import.meta.glob('../../rules/secrets/*.json', { eager: true })).flatMap(
  (file) => file.default.forms,
);
// An example marks its secret with «», which also keeps secret scanners from taking it for a real one.
const typed = (example) => example.replace(/[«»]/g, '');
const masked = (example) => example.replace(/«[^»]*»/g, '[masked]');

describe.each(forms)('$about', ({ masks, keeps }) => {
  test.each(masks)('masks %j', (example) => {
    expect(mask(typed(example))).toEqual({ text: masked(example), count: 1 });
    const once = tagged(typed(example)).text;
    expect(tagged(once)).toEqual({ text: once, count: 0 });
    expect(mask(masked(example))).toEqual({ text: masked(example), count: 0 });
  });

  test.each(keeps)('keeps %j', (example) => {
    expect(mask(example)).toEqual({ text: example, count: 0 });
  });
});

test('any mix of examples, with either line ending, is masked as each is alone', () => {
  const examples = forms.flatMap((form) => [...form.masks, ...form.keeps]).filter((text) => !text.includes('\n'));
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...examples)), fc.constantFrom('\n', '\r\n'), (lines, ending) => {
      expect(mask(typed(lines.join(ending))).text).toBe(masked(lines.join(ending)));
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('nothing is masked when the user turned masking off', () => {
  expect(maskSecrets('DB_PASSWORD=hunter', { home, settings: { maskSecrets: false } })).toEqual({
    text: 'DB_PASSWORD=hunter',
    count: 0,
  });
});

test.each(['DB_PASSWORD=', 'sk-1', 'Bearer 1', 'Cookie: sid='])('a value of 20 MB after %j is masked', (start) => {
  expect(mask(start + 'a'.repeat(20_000_000)).text.length).toBeLessThan(30);
});

test('a private key that a search printed with file names and line numbers keeps its lines', () => {
  const block = typed(forms.flatMap((form) => form.masks).find((example) => example.includes('\n-----END')));
  const { text } = mask(block.replace(/^/gm, 'key.pem:1:'));
  expect(text.split('\n')).toHaveLength(block.split('\n').length);
  expect(text).not.toContain(block.split('\n')[1]);
});

test.each([
  ['DB_\x1b[01;31m\x1b[KPASSWORD\x1b[m\x1b[K=canary-7', 'DB_PASSWORD=[masked]'],
  ['\x1b[34;1m"password"\x1b[0m: \x1b[0;32m"canary-7"\x1b[0m', '"password": "[masked]"'],
  [typed('key\x1b[1;31mghp_«made0up0made0up0made0up0made»\x1b[0m'), 'key\x1b[1;31mghp_[masked]\x1b[0m'],
  ['\x1b[1mSet-Cookie\x1b[0m: sid=canary-7abcdefghijk', 'Set-Cookie: sid=[masked]'],
])('colour codes do not hide the secret in %j, and other lines keep theirs', (line, masked) => {
  const green = '\x1b[32mok\x1b[0m';
  expect(mask(`${green}\n${line}\n${green}`)).toEqual({
    text: `${green}\n${masked}\n${green}`,
    count: 1,
  });
});

describe('tags', () => {
  test('equal secrets get equal masks whatever surrounds them, and different ones different masks', () => {
    const key = typed('ghp_«made0up0made0up0made0up0made0up0made»');
    const places = (value) => [`DB_PASSWORD=${value}`, `{"password": "${value}"}`, `redis://a:${value}@db`];
    expect(new Set(tagsIn(tagged(places('hunter2').join('\n')).text)).size).toBe(1);
    expect(new Set(tagsIn(tagged([...places(key), key, `Bearer ${key}`].join('\r\n')).text)).size).toBe(1);
    const many = Array.from({ length: 300 }, (_, at) => `DB_PASSWORD=hunter${at}`);
    expect(new Set(tagsIn(tagged(many.join('\n')).text)).size).toBe(300);
  });

  test('processes that start together agree, and another store cannot test a guess against their tag', async () => {
    const box = sandbox();
    const save = (key) => box.spawnCli(['memory', 'save', key, 'DB_PASSWORD=hunter']);
    await Promise.all(['one', 'two'].map(save));
    const [first, second] = tagsIn(box.storedText());
    expect(second).toBe(first);
    expect(tagsIn(tagged('DB_PASSWORD=hunter', box.home).text)).toEqual([first]);
    expect(tagsIn(tagged('DB_PASSWORD=hunter').text)).not.toEqual([first]);
    if (process.platform !== 'win32') expect(statSync(join(box.home, 'mask-key.json')).mode & 0o077).toBe(0);
  });

  test('a damaged key is replaced, and a store that cannot be written still masks', () => {
    const box = sandbox();
    const path = box.write(join(box.home, 'mask-key.json'), '{');
    expect(tagged('DB_PASSWORD=hunter', box.home).count).toBe(1);
    expect(JSON.parse(readFileSync(path, 'utf8')).version).toBe(1);
    expect(tagged('DB_PASSWORD=hunter', join(path, 'below-a-file')).text).toMatch(/=\[masked#\w{8}\]$/);
  });
});

describe.each(sources)('$about', ({ masks, keeps }) => {
  const runtime = { home, settings: { maskSecrets: true } };
  test.each(masks)('%j has all its output masked', (subject) => {
    expect(maskOutput(subject, 'db:app:m9Kd\n\nsecond\n', runtime).text).toMatch(/^(\[masked#\w{8}\])\n\n\1\n$/);
  });

  test.each(keeps)('%j has not', (subject) => {
    expect(maskOutput(subject, 'plain\n', runtime).text).toBe('plain\n');
  });
});
