import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asInClaudeCode } from '../../src/cli/outside-host.ts';
import { shorten } from '../../src/pipeline/spill/shorten.ts';
import { sandbox } from '../support/sandbox.js';
import { passing, phrase, preview, times } from './preview.js';

const CAN = { rewrite: 'none', replace: true, maxContextChars: 10_000, cliCommand: 'spillway' };

function shownFor(subject, lines, exitCode, runtime = sandbox().runtime()) {
  const text = `${lines.flat().join('\n')}\n`;
  return (
    shorten(asInClaudeCode({ tool: 'shell', toolName: 'Bash', subject, text, exitCode }), CAN, runtime, 'abcd1234')
      ?.shown ?? text
  );
}

const path = (at) => `locales/${phrase(at).replaceAll(' ', '_')}.json`;
/** Each form has the word that its passing lines hold, which the rules know for the first few only. */
const FORMS = [
  ['OK', (word, at) => `${word} ${path(at)}`],
  ['✓', (word, at) => `    ${word} moves the ${phrase(at)}`],
  ['PASS', (word, at) => `${word.padStart(14)} [   0.012s] shop ${path(at)}`],
  ['ok', (word, at) => `test ${path(at)} ... ${word}`],
  ['ok', (word, at) => `Checking ${path(at)} ... ${word}`],
  ['成功', (word, at) => `10:00:${10 + (at % 50)} 迁移表 part_${at} (${at * 13} 行) ... ${word}`],
  ['成功', (word, at) => `迁移表 part_${at} (${at * 13} 行)...${word}`],
  ['bestanden', (word, at) => `${word} ${path(at)}`],
  ['fertig', (word, at) => `Installing ${path(at)} v1.${at} ${word}`],
  ['готово', (word, at) => `узел web${at} статус=${word} время=${at}ms`],
];
const lettersOf = (letters) => fc.string({ unit: fc.constantFrom(...letters), minLength: 2, maxLength: 9 });
const unknownWords = fc.oneof(...['BDGHMQVWXZ', 'bdghmqvwxz', 'бджлфщ', '失败超时错误'].map(lettersOf));
const runs = fc.record({
  form: fc.constantFrom(...FORMS),
  words: fc.array(unknownWords, { minLength: 1, maxLength: 3 }),
  count: fc.integer({ min: 300, max: 900 }),
  places: fc.array(fc.tuple(fc.nat(899), fc.integer({ min: 1, max: 4 })), { minLength: 1, maxLength: 7 }),
  before: fc.nat(60),
  exitCode: fc.constantFrom(0, 1, undefined),
});

function logOf({ form: [good, write], words, count, places, before }) {
  const failing = new Set(places.flatMap(([start, length]) => times(length, (at) => (start + at) % count)));
  const lines = times(count, (at) => write(failing.has(at) ? words[at % words.length] : good, at));
  const build = times(before, (at) => `   Compiling crate${at} v0.${at}.0`);
  return {
    lines: [...build, ...lines],
    failures: [...failing].map((at) => ({ number: before + at + 1, text: lines[at] })),
  };
}

test('no failure lies in a gap labelled passing, whatever its word and however many there are', () => {
  const runtime = sandbox().runtime();
  const crowded = fc.array(fc.tuple(fc.nat(899), fc.integer({ min: 1, max: 9 })), {
    minLength: 1,
    maxLength: 25,
    size: 'max',
  });
  let labels = 0;
  const holds = fc.property(runs, crowded, (run, places) => {
    const { lines, failures } = logOf({ ...run, places });
    for (const [, first, last] of shownFor('make check', lines, run.exitCode, runtime).matchAll(
      /^\[(\d+)-(\d+): passing\]/gm,
    )) {
      labels++;
      expect(failures.filter(({ number }) => number >= Number(first) && number <= Number(last))).toEqual([]);
    }
  });
  fc.assert(holds, {
    seed: Number(process.env.FUZZ_SEED ?? 5),
    numRuns: Number(process.env.FUZZ_RUNS ?? 60),
    endOnFailure: true,
  });
  expect(labels).toBeGreaterThan(0);
});

test('among lines of one shape, those that differ are shown, in any language and whatever the status', () => {
  const runtime = sandbox().runtime();
  const holds = fc.property(runs, (run) => {
    const { lines, failures } = logOf(run);
    const shown = shownFor('make check', lines, run.exitCode, runtime);
    expect(shown.length).toBeLessThan(7000);
    expect(failures.filter(({ text }) => !shown.includes(text))).toEqual([]);
  });
  fc.assert(holds, {
    seed: Number(process.env.FUZZ_SEED ?? 5),
    numRuns: Number(process.env.FUZZ_RUNS ?? 80),
    endOnFailure: true,
  });
});

test.each(FORMS)('a long run of failures, among lines that hold %s, is shown from its start', (...form) => {
  for (const start of [0, 200, 440]) {
    const { lines, failures } = logOf({ form, words: ['ZWQ'], count: 500, places: [[start, 60]], before: 0 });
    expect(shownFor('make check', lines, 0)).toContain(failures[20].text);
  }
});

test('a line that no rule knows takes the label off its gap', () => {
  const chatter = times(40, (at) => [passing(12), `seeded the ${phrase(at)}`]);
  const gaps = [...preview([chatter]).matchAll(/^\[(\d+)-(\d+): passing\]/gm)];
  expect(gaps.filter(([, first, last]) => last - first >= 12)).toEqual([]);
});

test('a short log does not lose its failures as chatter', () => {
  const lines = times(120, (at) => (at % 10 === 3 ? `MISSING for part${at}` : `OK locales/part${at}/a.json`));
  expect(shownFor('make check', lines, 0).match(/MISSING/g)).toHaveLength(12);
});

test.each(['pytest --collect-only -q', 'npx jest --listTests', 'cargo test -- --list'])(
  '`%s` lists, so it arrives whole',
  (command) => {
    const lines = [times(400, (at) => `tests/test_a.py::test_${at}`), '400 tests collected in 0.2s'];
    expect(shownFor(command, lines, 0)).not.toContain('[spillway');
  },
);

test.each([
  ['within', 400],
  ['past', 1600],
])('prints that the agent asked for stay, %s the host’s limit', (_where, count) => {
  const prints = times(80, (at) => `the total is now ${at}`);
  const lines = prints.map((print) => [passing(count / 80), print]);
  const shown = shownFor('cargo test -- --nocapture', [...lines.flat(), `${count} passing`], 0);
  expect(prints.filter((print) => !shown.includes(`${print}\n`))).toEqual([]);
  expect(shown).not.toContain('✓ moves the pilot');
});

test.each([
  ['tsc', (file, at) => `src/${file}.ts(${at},3): error TS2339: Property 'fee' does not exist.`, 'ts'],
  ['gcc', (file, at) => `src/${file}.c:${at}:3: error: ‘fee’ undeclared`, 'c'],
  ['rustc', (file, at) => ['error[E0609]: no field `fee`', `  --> src/${file}.rs:${at}:3`, ''], 'rs'],
  [
    'Maven, which repeats them',
    (file, at) => times(2, () => `[ERROR] src/${file}.java:[${at},3] cannot find symbol`),
    'java',
  ],
])('a preview of %s names every file that has errors, with its count', (_name, errorAt, ending) => {
  const counts = { cart: 300, memo: 2, tax: 200 };
  const body = preview(
    Object.entries(counts).flatMap(([file, count]) => times(count, (at) => errorAt(file, at + 1))),
    { exitCode: 1 },
  );
  expect(body).toContain(`502 errors in 3 files: src/{cart.${ending} ×300, memo.${ending} ×2, tax.${ending} ×200}`);
  expect(body).toContain(`src/memo.${ending}`);
});
