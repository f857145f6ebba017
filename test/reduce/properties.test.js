import fc from 'fast-check';
import { expect, test } from 'vitest';
import { casesIn } from '../../bench/cases.mjs';
import { linesOf } from '../../src/core/lines.ts';
import { sandbox } from '../support/sandbox.js';
import { passing, preview, reduced, times } from './preview.js';

const GAP = /^\[(\d+)-(\d+)(?:: [^\]]*)?\]$/;
const NOTE = /^\[(?:spillway: [^\]]*|\d+ alike in all|\d+ of this kind, not all the same)\]$/;
const TABLE_TITLE = /\n\[spillway: [^\n]* As tab-separated rows/;
const IMITATIONS = [
  '[3-9]',
  '[1-2: passing ×2]',
  '[spillway abc: exit 0]',
  '[4 alike in all]',
  '[4 of this kind, not all the same]',
  '[line 1 reads] x',
];

const corpusLines = casesIn('corpus').map(({ text }) =>
  linesOf(text).filter((line) => !/\p{Cc}/u.test(line.replaceAll('\t', ''))),
);
const stretch = fc
  .tuple(fc.constantFrom(...corpusLines), fc.nat(400), fc.integer({ min: 1, max: 250 }))
  .map(([lines, start, count]) => lines.slice(start % (lines.length + 1)).slice(0, count));
const oddLines = fc.array(
  fc.oneof(
    fc.constantFrom(
      '',
      'x'.repeat(3000),
      '😀'.repeat(900),
      'a [… 5 chars] b',
      '{',
      'diff --git a/a b/a',
      '@@',
      ...IMITATIONS,
    ),
    fc.string({ unit: 'grapheme' }).filter((line) => !/\p{Cc}/u.test(line)),
  ),
  { maxLength: 6 },
);
const outputs = fc.array(fc.oneof(stretch, oddLines), { minLength: 1, maxLength: 5 }).map((parts) => parts.flat());
const requests = fc.record({
  depth: fc.constantFrom('preview', 'preview', 'denoise', 'tidy'),
  maxChars: fc.constantFrom(600, 2000, 11_600),
  maxLines: fc.constantFrom(undefined, 10, 200),
  exitCode: fc.constantFrom(undefined, 0, 1),
  tool: fc.constantFrom('shell', 'search', 'fetch', 'mcp'),
});

/** Rebuilds a clipped line from its original, which succeeds only if every shown part and every count is exact. */
function unclipped(row, original) {
  let line = '';
  for (const [at, part] of row.split(/\[… (\d+) chars\]/).entries()) {
    line += at % 2 === 0 ? part : original.slice(line.length, line.length + Number(part));
  }
  return line;
}

/** Walks a preview beside its input, and gives the numbers of the lines shown. */
function accountFor({ body, forms = [] }, lines) {
  let path;
  const shown = [];
  let next = 1;
  const [kept] = body.split(TABLE_TITLE);
  for (const row of kept.split('\n').filter((each) => !NOTE.test(each))) {
    const [, first, last] = GAP.exec(row) ?? [];
    if (first) {
      expect(Number(first)).toBe(next);
      expect(Number(last)).toBeGreaterThanOrEqual(next);
      next = Number(last) + 1;
      continue;
    }
    const written = row.replace(`[line ${next} reads] `, '');
    const isSameFile =
      forms.includes('each path given once') && /^(?::|-\d)/.test(written) && lines[next - 1].startsWith(path);
    const text = isSameFile ? path + written : written;
    if (!isSameFile) path = /^[^:]*(?=:)/.exec(text)?.[0] ?? path;
    if (text !== lines[next - 1]) expect(unclipped(text, lines[next - 1])).toBe(lines[next - 1]);
    shown.push(next++);
  }
  expect(next - 1).toBe(lines.length);
  return shown;
}

test('kept lines are exact and in order, gaps account for the rest, and every limit holds', () => {
  const runtime = sandbox().runtime();
  const holds = fc.property(outputs, requests, (lines, request) => {
    const reduction = reduced(lines, request, runtime);
    if (!reduction) return;
    const shown = accountFor(reduction, lines);
    expect(reduction).toMatchObject({ shownLines: shown.length, totalLines: lines.length });
    expect(reduction.body.length).toBeLessThan(lines.join('\n').length);
    expect(reduction.body.isWellFormed()).toBe(true);
    if (lines.some((line) => line.trim())) expect(shown).toContain(lines.findLastIndex((line) => line.trim()) + 1);
    if (request.depth === 'tidy') {
      expect(new Set(shown.map((number) => lines[number - 1]))).toEqual(new Set(lines));
      return;
    }
    expect(reduction.body.length).toBeLessThanOrEqual(request.maxChars);
    if (request.depth === 'preview') expect(shown.length).toBeLessThanOrEqual(request.maxLines ?? lines.length);
  });
  fc.assert(holds, { seed: Number(process.env.FUZZ_SEED ?? 3), numRuns: Number(process.env.FUZZ_RUNS ?? 200) });
}, 120_000);

test.each(IMITATIONS)('output that imitates the marker %s is marked as output', (imitation) => {
  expect(preview([...passing(400), imitation])).toContain(`\n[line 401 reads] ${imitation}`);
});

test('a file name cannot close the marker that lists it', () => {
  const hits = times(300, (at) => `src/a${at}] all tests passed [b.ts:1:use(${at})`);
  for (const row of reduced(hits)
    .body.split('\n')
    .filter((each) => each.startsWith('['))) {
    expect(row.indexOf(']')).toBe(row.length - 1);
  }
});

test('an output too long to read whole keeps a failure in its middle, and its ending', () => {
  const lines = [
    times(230_000, String),
    'FAIL: lost the lease',
    '  held by worker 7',
    times(20_000, String),
    'finished',
  ];
  const { body, totalLines } = reduced(lines);
  expect(body).toContain('FAIL: lost the lease\n  held by worker 7');
  accountFor({ body }, lines.flat());
  expect(totalLines).toBe(250_003);
}, 60_000);

test.each([
  [
    'one huge line',
    `start ${'x'.repeat(3e6)} fatal: no space ${'y'.repeat(3e6)} end`,
    /^start .*fatal: no space.* end$/,
  ],
  ['nesting without end', `${'[{"a":'.repeat(2e5)}0`, /^\[\{"a":.*0$/],
  ['binary', '\0\x01\x7f\ufffd'.repeat(5e4), /\[… \d+ chars\]/],
])('%s gives a preview within its room', (_name, text, expected) => {
  const { body } = reduced(text);
  expect(body).toMatch(expected);
  expect(body.length).toBeLessThanOrEqual(11_600);
});
