import { join } from 'node:path';
import { expect, test } from 'vitest';
import { costOf, likelyRates, loadPrices, priceOf } from '../../src/cost/prices.ts';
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
  ['a regional Bedrock profile at a tenth more', { model: 'eu.anthropic.claude-sonnet-4-6', input: 100_000 }, 0.33],
  ['a global one at the list price', { model: 'global.anthropic.claude-sonnet-4-6', input: 100_000 }, 0.3],
  ['a regional one from before 4.5 too', { model: 'us.anthropic.claude-sonnet-4-20250514-v1:0', input: 100_000 }, 0.3],
  ['a model’s own price for a cache read', { model: 'claude-fable-5-2', read: 1e6, speed: 'fast' }, 0.4],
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
  'claude-opus-4-6@default',
  'anthropic/claude-4-6-opus',
  'claude-4.5-opus-thinking',
])('knows %s by its plain name', (model) => {
  expect(priceOf(loadPrices(sandbox().home), model).input).toBe(5);
});

test.each(['claude-opus-4-99', 'gpt-99', 'constructor'])('gives %s no price, not that of a lookalike', (model) => {
  expect(cost({ model, input: 1000 })).toBeUndefined();
});

test.each([
  ['claude-opus-4-6', { input: 5, cacheRead: 0.5 }],
  ['claude-opus-9', { input: 4, cacheRead: 0.2, cacheWrite1h: 8 }],
  ['our-own-model', { input: 3, output: 15, cacheWrite5m: 3.75 }],
])('decides about %s by its own rates, or else by its family’s', (model, rates) => {
  expect(likelyRates(loadPrices(sandbox().home), usageOfRow(reply('a', { model })))).toMatchObject(rates);
});

test('a price that the user set for a regional profile is not raised again', () => {
  const box = sandbox();
  const model = 'us.anthropic.claude-sonnet-4-6';
  box.write(join(box.home, 'prices.json'), JSON.stringify({ models: { [model]: { input: 3.3, output: 16.5 } } }));
  expect(cost({ model, input: 1e6 }, box.home)).toBeCloseTo(3.3, 10);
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
