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
