import { expect, test } from 'vitest';
import { shorten } from '../../src/pipeline/spill/shorten.ts';
import { reduce } from '../../src/reduce/reduce.ts';
import { phrase, times } from '../reduce/preview.js';
import { sandbox } from '../support/sandbox.js';

const CAN = { rewrite: 'none', replace: true, maxContextChars: 10_000, cliCommand: 'spillway' };
const served = (count) => times(count, (at) => `08:00:${10 + (at % 50)} INFO served request ${1000 + at}`).join('\n');
/** About 6,000 characters, none of them noise. */
const LOG = served(180);

const shortened = (result, settings) =>
  shorten(
    { tool: 'shell', toolName: 'Bash', subject: 'make serve', text: LOG, ...result },
    CAN,
    sandbox().runtime(settings),
    'abcd1234',
  );

test.each(['shell', 'search', 'mcp'])('a %s result gets a preview from previewFromChars on', (tool) => {
  expect(shortened({ tool }, { previewFromChars: LOG.length }).shown.length).toBeLessThan(LOG.length / 2);
  expect(shortened({ tool }, { previewFromChars: LOG.length + 1 })).toBeUndefined();
});

test('previews start at 4,000 characters', () => {
  expect(shortened({ text: LOG.slice(0, 4000) })).toBeDefined();
  expect(shortened({ text: LOG.slice(0, 3999) })).toBeUndefined();
});

test.each([
  ['source text', { text: times(200, (at) => `export const fee${at} = cents * ${at};`).join('\n') }],
  ['a diff', { text: `diff --git a/a b/a\n@@ -1 +1,180 @@\n${LOG.replace(/^/gm, '+')}` }],
  ['a file from the read tool', { tool: 'read', subject: 'server.log' }],
  ['a fetched page', { tool: 'fetch', subject: 'https://example.com/log' }],
  ['any result once maxInlineChars is raised', {}, { maxInlineChars: 12_001 }],
])('%s gets no preview within maxInlineChars', (_name, result, settings) => {
  expect(shortened(result, settings)).toBeUndefined();
});

test('tidy mode gives no early preview', () => {
  expect(shortened({}, { mode: 'tidy' })).toBeUndefined();
});

test('a preview that saves little is made only of a result that is too long', () => {
  const settings = { previewHeadChars: 4500, previewTailChars: 100 };
  const text = times(76, (at) => `${phrase(at)} is waiting for the ${phrase(at + 7)}`).join('\n');
  expect(shortened({ text }, settings)).toBeUndefined();
  expect(shortened({ text }, { ...settings, maxInlineChars: text.length - 1 }).shown.length).toBeGreaterThan(
    text.length * 0.75,
  );
});

test('a rule that setbacks have widened gives no early preview', () => {
  const request = { text: LOG, tool: 'shell', subject: '', depth: 'preview', isOptional: true, maxChars: 11_600 };
  const widenedBy = (factor) =>
    reduce(request, [], { headChars: 300, tailChars: 300, keyLines: 5, wideningOf: () => factor });
  expect(widenedBy(1)).toBeDefined();
  expect(widenedBy(2)).toBeUndefined();
});
