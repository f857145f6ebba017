import { expect, test } from 'vitest';
import { withoutRedraws } from '../../src/reduce/clean.ts';
import { passing, phrase, reduced, times } from './preview.js';

const DENOISE = { depth: 'denoise' };

test('removing noise folds passing tests and keeps what a test printed', () => {
  const { body } = reduced([passing(60), 'debug: total is 4.99', passing(60), '120 passing'], DENOISE);
  expect(body).toBe('[1-60: passing]\ndebug: total is 4.99\n[62-121: passing]\n120 passing');
});

test.each([
  ['source text', times(300, (at) => ['console.log("PASS ok");', `const fee${at} = 1;`])],
  ['a diff', ['diff --git a/a b/a', '@@ -1 +1,300 @@', times(300, () => '+  ✓ the same line')]],
  ['rows of results', times(150, (at) => `epoch ${at} reached a loss of 0.${900 - at}`)],
  ['a log with no failure', times(150, (at) => `08:00:${10 + (at % 50)} INFO served request ${at}`)],
])('removing noise leaves %s whole', (_name, lines) => {
  expect(reduced(lines, DENOISE)).toBeUndefined();
});

test('a line that merely follows a repeated warning is not noise', () => {
  const warnings = times(3, () => 'WARN the cache is cold');
  expect(reduced([passing(90), warnings, 'listening on 4100', passing(9)], DENOISE).body).toContain(
    'listening on 4100',
  );
});

test('a line cap is filled from the start, and keeps the ending', () => {
  const { body, shownLines } = reduced(
    times(900, (at) => `entry ${at + 1}`),
    { maxLines: 200 },
  );
  expect(shownLines).toBe(200);
  expect(body).toContain(times(150, (at) => `entry ${at + 1}`).join('\n'));
  expect(body).toMatch(/entry 900$/);
});

test('tidy removes colour, redraws and repeats, and keeps every distinct line whole', () => {
  const distinct = [...times(900, (at) => `✓ ${phrase(at)}`), 'x'.repeat(5000)];
  const lines = [
    'load 1%\rload 50%\rload 100%',
    times(50, () => 'retrying'),
    distinct.map((line) => `\x1b[32m${line}\x1b[0m`),
  ];
  expect(reduced(lines, { depth: 'tidy' }).body).toBe(['load 100%', 'retrying', '[3-51]', ...distinct].join('\n'));
});

test('a message that a progress display wrote over is kept', () => {
  const { body } = reduced(['copy 1%\r'.repeat(900).concat('error: sector 9 is bad\rcopy 100%')]);
  expect(body).toBe('error: sector 9 is bad\rcopy 100%');
});

test('a skimmed output gives no count, as it could only count the lines that were read', () => {
  const { body } = reduced(`${'ok\nWARN the cache is cold\n'.repeat(120_000)}finished\n`);
  expect(body).toMatch(/^\[spillway: .* skimmed/);
  expect(body).toContain('WARN the cache is cold');
  expect(body).toMatch(/\nfinished$/);
  expect(body).not.toMatch(/×|alike in all/);
});

test.each([
  ['a long body', JSON.stringify(times(90, (at) => ({ at: '10:30', id: at })))],
  ['a few figures', '17,4,2026,900'],
])('%s that ran on after a progress meter is no redraw', (_name, data) => {
  const meter = (percent) => `${String(percent).padStart(3)}  2600  --:--:--  0:00:01 9100k`;
  expect(withoutRedraws(`\r${meter(0)}\r${meter(5)}${data}\r${meter(100)}`)).toBe(`${meter(5)}${data}\r${meter(100)}`);
});
