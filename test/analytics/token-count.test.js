import { join } from 'node:path';
import fc from 'fast-check';
import { getEncoding } from 'js-tiktoken';
import { expect, test } from 'vitest';
import { tokenCounter } from '../../src/analytics/token-count.ts';
import { tokenScale } from '../../src/cost/token-scale.ts';
import { sandbox } from '../support/sandbox.js';

test.each(['o200k_base', 'cl100k_base'])(
  '%s counts are the reference encoder’s, and long runs are flagged',
  (encoding) => {
    const [count, reference] = [tokenCounter(encoding), getEncoding(encoding)];
    const piece = fc.constantFrom(
      ' ',
      '  ',
      '\t',
      '\r\n',
      '\n',
      'word',
      'HTTPServer',
      "'s",
      '12345',
      '=>',
      '/',
      '日本',
      '🙂',
      '<|endoftext|>',
    );
    const agrees = fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      const text = pieces.join('');
      expect(count(text)).toEqual({ tokens: reference.encode(text, [], []).length, exact: true });
    });
    fc.assert(agrees, { seed: 7, numRuns: 1000 });
    expect(count('a'.repeat(800_000))).toEqual({ tokens: 100_000, exact: false });
  },
);

test.each([
  ['claude-opus-4-20250514', 1.16],
  ['claude-3-7-sonnet-20250219', 1.16],
  ['us.anthropic.claude-opus-4-6-v1:0', 1.16],
  ['anthropic/claude-opus-4.7', 1.62],
  ['claude-fable-5[1m]', 1.62],
  ['gpt-5', 1],
  [undefined, 1],
])('%s takes %f tokens for one of o200k_base', (model, scale) => {
  expect(tokenScale(model)).toBe(scale);
});

test('count reads files and standard input, and ignores a byte-order mark', async () => {
  const box = sandbox();
  box.write(join(box.project, 'my notes.md'), '\ufeffhello world');
  const { stdout } = await box.cli(['count', 'my notes.md', '-', '--json', '--model', 'claude-opus-4-7'], {
    input: 'one two three',
  });
  expect(JSON.parse(stdout)).toMatchObject({
    tokens: 5,
    exact: true,
    model_tokens: 8,
    files: [{ tokens: 2 }, { tokens: 3 }],
  });
  expect(await box.cli(['count', 'absent.md'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('absent.md: no such file'),
  });
});
