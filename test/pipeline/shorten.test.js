import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/config/schema.ts';
import { planRewrite } from '../../src/pipeline/rewrite/plan.ts';
import { shorten } from '../../src/pipeline/spill/shorten.ts';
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

test('a log gets a preview from previewFromChars on', () => {
  expect(shortened({}, { previewFromChars: LOG.length }).shown.length).toBeLessThan(LOG.length / 2);
  expect(shortened({}, { previewFromChars: LOG.length + 1 })).toBeUndefined();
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
  ['a log from an MCP server', { tool: 'mcp', text: served(1400) }],
  ['hits from the search tool', { tool: 'search' }],
])('%s gets no preview within maxInlineChars', (_name, result) => {
  expect(shortened(result)).toBeUndefined();
});

test('tidy mode gives no early preview', () => {
  expect(shortened({}, { mode: 'tidy' })).toBeUndefined();
});

const rows = (count) => times(count, (at) => `${at},${phrase(at)},${(at * 37) % 1000}`).join('\n');
const ticks = (count) => times(count, (at) => `  ✓ moves the ${phrase(at)}`).join('\n');

test.each([
  ['file text of many lines', 'cat rates.csv', rows(400)],
  ['a log file', 'cat server.log', served(300)],
  ['an answer of maxInlineChars', 'cat rates.csv', rows(3000).slice(0, 50_000)],
  ['a range that the agent chose', "sed -n '1,1000p' rates.csv", rows(1000)],
  ['the end of a run, with little noise to lose', 'npm test | tail -n 160', `${ticks(100)}\n${served(60)}`],
  ['the end of what an unknown program prints', './check | tail -n 200', ticks(200)],
  ['what an unknown program prints', 'node report.js', rows(400)],
  ['as much of it as the agent chose', 'node report.js | head -900', rows(900)],
  ['a long answer beside a short run', 'cat rates.csv; npm test', `${rows(480)}\n${ticks(70)}`],
  ['a call that refuses it with no comment', 'echo spillway:whole; npm test', ticks(2000)],
  ['a call that refuses its preview', 'npm test # spillway:whole', ticks(2000)],
])('%s arrives whole', (_name, subject, text) => {
  expect(shortened({ subject, text })).toBeUndefined();
});

test.each([
  ['a larger answer', { subject: 'cat rates.csv', text: rows(3000).slice(0, 50_001) }],
  ['a larger result of an MCP server', { tool: 'mcp', text: rows(3000) }],
  ['a range that the host would cut', { subject: 'head -1000 rates.csv', text: rows(1000), hostText: rows(100) }],
])('%s becomes an outline that fills its room', (_name, result) => {
  const { length } = shortened(result).shown;
  expect(length).toBeGreaterThan(10_000);
  expect(length).toBeLessThanOrEqual(12_000);
});

test('a run that the agent bounded loses its passing tests, and nothing else', () => {
  const { shown } = shortened({ subject: 'npm test | tail -n 300', text: `${ticks(200)}\n${served(100)}` });
  expect(shown).toContain(served(100));
  expect(shown.match(/✓/g)?.length ?? 0).toBeLessThan(3);
});

test.each(['INFO ', 'INFO:root:', '[DEBUG] '])('lines that open with "%s" are a log, with no time too', (level) => {
  const text = times(500, (at) => `${level}served request ${at}`).join('\n');
  expect(shortened({ subject: './check', text }).shown.length).toBeLessThan(2000);
});

test('limits that the user has set hold for answers', () => {
  const result = { subject: 'cat rates.csv', text: rows(400) };
  expect(shortened(result, { readOnlyExecMaxLines: 200 }).reduction.shownLines).toBeLessThanOrEqual(200);
  expect(shortened({ ...result, tool: 'fetch' }, { defaultWebFetchChars: 5000 }).shown.length).toBeLessThan(5000);
  expect(shortened({ ...result, subject: 'head -400 rates.csv' }, { maxInlineChars: 5000 }).shown.length).toBeLessThan(
    5000,
  );
});

test('a setting means the same whether or not it was set', () => {
  const results = [
    { subject: 'cat rates.csv', text: rows(900) },
    { tool: 'fetch', text: rows(900) },
    { text: `${served(900)}\nstopped`, exitCode: 1 },
  ];
  for (const name of [
    'previewFromChars',
    'readOnlyExecMaxLines',
    'previewTailChars',
    'maxInlineChars',
    'defaultWebFetchChars',
  ]) {
    for (const result of results)
      expect(shortened(result, { [name]: DEFAULT_SETTINGS[name] })).toEqual(shortened(result));
  }
});

test('an answer with no room beside a preview of the run arrives whole, with all of the run', () => {
  expect(shortened({ subject: 'cat a.csv; npm test', text: `${rows(1500)}\n${ticks(300)}` })).toBeUndefined();
});

test('an answer stays whole beside a run that the host would cut', () => {
  const text = `${rows(900)}\n${ticks(900)}\n900 passing`;
  expect(shortened({ subject: 'cat a.csv; npm test', text, hostText: 'Saved.' }).shown).toContain(rows(900));
});

test.each([
  ['with labels', 'cat a.csv; echo ---; npm test; echo ---; cat b.csv', ['---']],
  ['without labels', 'cat a.csv && npm test; cat b.csv', []],
])('the answers around a run stay whole, %s', (_name, subject, label) => {
  const [before, after] = [rows(250), times(150, phrase).join('\n')];
  const { shown } = shortened({
    subject,
    text: [before, ...label, ticks(900), '900 passing', ...label, after].join('\n'),
  });
  expect(shown).toContain(`${before}\n`);
  expect(shown).toContain(after);
  expect(shown.match(/✓/g)?.length ?? 0).toBeLessThan(3);
});

test('a small failed run passes whole, as hiding part of it would save less than fetching it back', () => {
  const text = `${ticks(100)}\nFAIL rounds cents`;
  expect(shortened({ text, exitCode: 1 })).toBeUndefined();
  expect(shortened({ text, exitCode: 0 })).toBeDefined();
});

test.each([
  [['terraform plan'], { subject: 'cd infra && sudo /usr/bin/terraform plan -out p' }, true],
  [['terraform plan'], { subject: 'terraform planet' }, false],
  [['terraform plan'], { subject: 'make terraform plan' }, false],
  [[' npm  run e2e* '], { subject: 'npm run e2e:fast | tee log' }, true],
  [['mcp__db__*'], { tool: 'mcp', toolName: 'mcp__db__query' }, true],
  [['mcp__db'], { tool: 'mcp', toolName: 'mcp__db__query' }, false],
  [[''], {}, false],
])('leaveAlone %j, for %j: %s', (leaveAlone, result, isWhole) => {
  expect(shortened({ ...result, text: ticks(2000) }, { leaveAlone }) === undefined).toBe(isWhole);
});

test('what a cap cut is given no total', () => {
  const text = times(2000, (at) => `src/m${at >> 4}.ts:${at}:fee(${at})`).join('\n');
  const { shown } = shortened({ subject: 'grep -rn fee .', text, partial: 'cut at 2000 lines' });
  expect(shown).toContain('[spillway: in the captured part only, which is not all: 2000 hits');
  const log = times(900, () => 'ERROR the disk is full').join('\n');
  expect(shortened({ text: log }).shown).toContain('[900 alike in all]');
  expect(shortened({ text: log, partial: 'cut' }).shown).not.toContain('alike');
});

test('the frame says when a shown line is not whole', () => {
  expect(shortened({ subject: 'cat a', text: 'word '.repeat(11_000) }).shown).toContain(
    '1 of 1 lines, 1 of them in part',
  );
});

test('a command that is left alone is not rewritten either', () => {
  const rewriteOf = (command, settings) =>
    planRewrite(command, { rewrite: 'any' }, sandbox().runtime({ ...settings })).rewrite;
  expect(rewriteOf('find .')).toBeDefined();
  expect(rewriteOf('find .', { leaveAlone: ['find'] })).toBeUndefined();
  expect(rewriteOf('find . # spillway:whole')).toBeUndefined();
});
