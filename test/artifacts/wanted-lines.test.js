import { expect, test } from 'vitest';
import { excerptOf, rawExcerptOf } from '../../src/artifacts/excerpt.ts';
import { passing, phrase, times } from '../reduce/preview.js';

const stored = (subject, lines) => ({ id: 'abcd1234', tool: 'Bash', subject, lines: lines.flat(), finalNewline: true });
const bodyOf = (artifact, request) => excerptOf(artifact, request).text.split('\n').slice(1);

const report = (name, message) => [
  `FAIL ${name}`,
  `Error: ${message}`,
  '    at check (test/a.js:3:5)',
  '    at run (node:internal/main:1:1)',
];
const RUN = stored('npm test', [
  passing(50),
  report('rounds cents', 'no berth'),
  passing(50),
  report('adds tax', 'no rate'),
  passing(50),
  '2 failed',
]);
const fileDiff = (path, change) => [`diff --git a/${path} b/${path}`, '@@ -1 +1 @@', `+${change}`];

test('a folded range loses its noise, and names every gap by its stored lines', () => {
  expect(bodyOf(RUN, { lines: '20-', fold: true })).toEqual([
    ...report('rounds cents', 'no berth').slice(0, 3),
    '[54-104]',
    ...report('adds tax', 'no rate').slice(0, 3),
    '[108-158]',
    '2 failed',
  ]);
});

test('folding leaves an answer as it is', () => {
  const source = stored(
    'cat a.js',
    times(60, () => 'console.log("PASS ok");'),
  );
  expect(bodyOf(source, { fold: true })).toEqual(source.lines);
});

test.each(['Adds  tax', 'no rate'])('one failure is asked for by its name or its message: %s', (failure) => {
  expect(bodyOf(RUN, { failure })).toEqual(report('adds tax', 'no rate'));
  expect(rawExcerptOf(RUN, { failure })).toBe(`${report('adds tax', 'no rate').join('\n')}\n`);
});

test('a file’s hunks come with their commits', () => {
  const commit = (at) => [
    `commit ${String(at).repeat(40)}`,
    '',
    `    fix: ${phrase(at)}`,
    '',
    ...fileDiff('src/fee.js', at),
    ...fileDiff('src/coffee.js', 'no'),
    '',
  ];
  const lines = bodyOf(stored('git log -p', times(3, commit)), { file: 'fee.js' }).filter(
    (line) => !line.startsWith('['),
  );
  expect(lines).toEqual(times(3, (at) => [commit(at)[0], commit(at)[2], ...fileDiff('src/fee.js', at)]));
});

test('a file’s hits are asked for by name, and the way on keeps the filter', () => {
  const hits = stored(
    'grep -rn fee .',
    times(90, (at) => `./src/m${Math.floor(at / 30)}.ts:${at}:fee()`),
  );
  expect(bodyOf(hits, { file: 'src/m1.ts' })).toEqual(hits.lines.slice(30, 60));
  expect(excerptOf(hits, { file: 'm1.ts', maxChars: 100 }).more).toMatch(/--lines 35-90 --file='?m1.ts/);
});

test.each([{ failure: 'tide' }, { file: 'tide' }])('a name that is not there is an error: %j', (request) => {
  expect(() => excerptOf(RUN, request)).toThrow(/has no .* "tide"/);
});
