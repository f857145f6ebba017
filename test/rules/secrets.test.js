import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { maskSecrets } from '../../src/rules/secrets.ts';

const mask = (text) => maskSecrets(text, { maskSecrets: true });
const forms = Object.values(import.meta.glob('../../rules/secrets/*.json', { eager: true })).flatMap(
  (file) => file.default.forms,
);
// An example marks its secret with «», which also keeps secret scanners from taking it for a real one.
const typed = (example) => example.replace(/[«»]/g, '');
const masked = (example) => example.replace(/«[^»]*»/g, '[masked]');

describe.each(forms)('$about', ({ masks, keeps }) => {
  test.each(masks)('masks %j', (example) => {
    expect(mask(typed(example))).toEqual({ text: masked(example), count: 1 });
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
  expect(maskSecrets('DB_PASSWORD=hunter', { maskSecrets: false })).toEqual({ text: 'DB_PASSWORD=hunter', count: 0 });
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
  ['\x1b[1mSet-Cookie\x1b[0m: sid=canary-7abcdefghijk', 'Set-Cookie: sid=[masked]'],
])('colour codes do not hide the secret in %j, and other lines keep theirs', (line, masked) => {
  const green = '\x1b[32mok\x1b[0m';
  expect(maskSecrets(`${green}\n${line}\n${green}`, { maskSecrets: true })).toEqual({
    text: `${green}\n${masked}\n${green}`,
    count: 1,
  });
});
