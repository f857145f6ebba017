import fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerptOf, rawExcerptOf } from '../../src/artifacts/excerpt.ts';

const artifactOf = (lines, details) => ({ id: 'k3v9x2ab', subject: 'make', lines, finalNewline: true, ...details });

function everyPage(artifact, request) {
  const pages = [excerptOf(artifact, request)];
  while (pages.at(-1).next) pages.push(excerptOf(artifact, { ...request, ...pages.at(-1).next }));
  return pages;
}

test('a range is quoted exactly, under a line that says where it is from', () => {
  const artifact = artifactOf(['a', '\u001b[31mb\u001b[0m', '  c', 'd'], { exitCode: 2, partial: 'cut by the host' });
  expect(excerptOf(artifact, { lines: '2-3' }).text).toBe(
    '[spillway k3v9x2ab: make, exit 2; lines 2-3 of 4; partial: cut by the host]\nb\n  c',
  );
});

test.each([
  ['2', 'b\n'],
  ['2-', 'b\nc\n'],
  ['2-99', 'b\nc\n'],
  [' 1 – 2 ', 'a\nb\n'],
  ['1,2', 'a\nb\n'],
])('the range "%s" is understood', (lines, text) => {
  expect(rawExcerptOf(artifactOf(['a', 'b', 'c']), { lines })).toBe(text);
});

test.each(['0-2', '3-1', 'x', '', '-2', '1 2'])('the range "%s" is refused', (lines) => {
  expect(() => excerptOf(artifactOf(['a', 'b', 'c']), { lines })).toThrow('--lines must be a range');
});

test('a range past the end says where the end is', () => {
  expect(() => excerptOf(artifactOf(['a']), { lines: '5-9' })).toThrow('ends at line 1');
});

test('following the pages gives back every character once, and splits no pair', () => {
  const line = fc.string({ unit: fc.constantFrom('a', ' ', '😀', '語'), maxLength: 120, size: 'max' });
  fc.assert(
    fc.property(fc.array(line, { minLength: 1 }), (lines) => {
      const rebuilt = lines.map(() => '');
      for (const quote of everyPage(artifactOf(lines), { maxChars: 50 }).flatMap((page) => page.lines)) {
        expect(quote.text.isWellFormed()).toBe(true);
        rebuilt[quote.line - 1] += quote.text;
      }
      expect(rebuilt).toEqual(lines);
    }),
    { seed: 1 },
  );
});

test('matches come numbered, with their context, through colour codes and CRLF', () => {
  const artifact = artifactOf(['a', '\u001b[1mFAIL\u001b[0m x\r', 'c', 'd']);
  const { lines } = excerptOf(artifact, { grep: '^fail x$', ignoreCase: true, context: 1 });
  expect(lines.map(({ line }) => line)).toEqual([1, 2, 3]);
});

test('every match in one enormous line is shown whole, at its column', () => {
  const text = Array.from({ length: 3000 }, (_, at) => `{"id":"ord_${at}","pad":"${'x'.repeat(at % 311)}"}`).join(',');
  const pages = everyPage(artifactOf([text]), { grep: 'ord_\\d+"' });
  const pieces = pages.flatMap((page) => page.lines);
  expect(pieces.flatMap((piece) => piece.text.match(/ord_\d+"/g))).toEqual(text.match(/ord_\d+"/g));
  expect(pieces.every((piece) => text.startsWith(piece.text, piece.column - 1))).toBe(true);
  expect(Math.max(...pages.map((page) => page.text.length))).toBeLessThan(20_500);
});

test('a broken pattern and an endless one are refused', () => {
  const artifact = artifactOf([`${'a'.repeat(60)}!`]);
  expect(() => excerptOf(artifact, { grep: 'call(' })).toThrow('not a regular expression (Unterminated group)');
  expect(() => excerptOf(artifact, { grep: '(a+)+$' })).toThrow('The pattern was stopped');
});
