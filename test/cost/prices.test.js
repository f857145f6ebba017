import { join } from 'node:path';
import { expect, test } from 'vitest';
import { costOf, loadPrices, priceOf } from '../../src/cost/prices.ts';
import { usageOfRow } from '../../src/hosts/claude-code/usage-row.ts';
import { reply } from '../analytics/usage/transcripts.js';
import { sandbox } from '../support/sandbox.js';

const cost = (fields, home = sandbox().home) => costOf(loadPrices(home), usageOfRow(reply('a', fields)));

test.each([
  ['a one-hour cache write at twice the input price', { write1h: 100_000 }, 0.6],
  ['a five-minute cache write at a quarter more', { write5m: 100_000 }, 0.375],
  ['a cache read at a tenth', { read: 100_000 }, 0.03],
  ['fast mode at its multiple', { model: 'claude-opus-4-6', output: 1000, speed: 'fast' }, 0.15],
  ['a long request wholly at the higher rates', { model: 'claude-sonnet-4-5', read: 300_000, output: 1000 }, 0.2025],
  ["a request at the host's own price where it gives one", { input: 1000, row: { costUSD: 7 } }, 7],
])('prices %s', (_name, fields, dollars) => {
  expect(cost(fields)).toBeCloseTo(dollars, 10);
});

test('cache writes with no tier given count as five-minute writes', () => {
  const row = reply('a');
  row.message.usage.cache_creation_input_tokens = 300;
  expect(usageOfRow(row)).toMatchObject({ cacheWrite5m: 300, cacheWrite1h: 0 });
});

test.each([
  'claude-opus-4-5-20251101',
  'claude-opus-4-5@20251101',
  'us.anthropic.claude-opus-4-5-20251101-v1:0',
  'anthropic/claude-opus-4.5',
  'claude-opus-4-5[1m]',
])('knows %s by its plain name', (model) => {
  expect(priceOf(loadPrices(sandbox().home), model).input).toBe(5);
});

test.each(['claude-opus-4-99', 'gpt-5', 'constructor'])('gives %s no price, not that of a lookalike', (model) => {
  expect(cost({ model, input: 1000 })).toBeUndefined();
});

test("the user's prices win, saved with a byte-order mark, comments and a trailing comma", () => {
  const box = sandbox();
  const text = '\ufeff{\r\n// ours\r\n"models": { "Claude-Sonnet-4-6": { "input": 1, "output": 2 }, },\r\n}';
  box.write(join(box.home, 'prices.json'), text);
  expect(cost({ input: 1e6, output: 1e6, write1h: 1e6 }, box.home)).toBe(5);
});

test.each([
  ['{"models":{"m":{"input":"$3","output":1}}}', 'models.m.input is missing or not valid'],
  ['{"models":{"m":{"input":3,"output":1,"cacheread":1}}}', 'unknown field "cacheread"'],
  ['{"m":{"input":3,"output":1}}', 'models is missing'],
])('names the fault in %s', (text, message) => {
  const box = sandbox();
  box.write(join(box.home, 'prices.json'), text);
  expect(() => loadPrices(box.home)).toThrow(message);
});
