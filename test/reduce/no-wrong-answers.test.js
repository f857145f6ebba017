import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stepsOf } from '../../src/rules/output-steps.ts';
import { sandbox } from '../support/sandbox.js';
import { passing, phrase, reduced, times } from './preview.js';

const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 5), numRuns: Number(process.env.FUZZ_RUNS ?? 60) };
const GAP = /^\[(\d+)-(\d+)(?:: ([^\]]*))?\]$/;
const TALLY = /^\[(\d+) (alike in all|of this kind, not all the same)\]$/;
const rooms = fc.constantFrom(900, 3000, 11_600);

/** A preview's rows, each with what it is and, for a line of the output, its number. */
function rowsOf(lines, request, runtime) {
  const body = reduced(lines, { steps: stepsOf(request.subject ?? ''), ...request }, runtime)?.body ?? lines.join('\n');
  let next = 1;
  return body.split('\n').map((text) => {
    const [gap, tally] = [GAP.exec(text), TALLY.exec(text)];
    if (gap) next = Number(gap[2]) + 1;
    return { text, gap, tally, number: gap || tally || text.startsWith('[spillway: ') ? undefined : next++ };
  });
}

const job = (at, isBad) => (isBad ? `ERROR disk ${at} is read-only` : `Started job ${at} for the spool`);
/** Each has a command, a heading for record `at`, and a line under it. */
const LAYOUTS = {
  loop: ['', (at) => [`host web${at}`], job],
  echo: ['for h in $H; do echo "on $h:"; ssh $h ./check; done', (at) => [`on ${phrase(at)}:`], job],
  banner: ['tail -n 900 *.log', (at) => [`==> ${at}.log <==`], job],
  nested: ['cat a.yaml', (at) => [`service${at}:`], (at, isBad) => `  port${at}: ${isBad ? 'unreachable' : 'open'}`],
  linter: [
    'eslint .',
    (at) => [`/app/src/m${at}.js`],
    (at, isBad) => `  ${at}:1  ${isBad ? 'error' : 'warning'}  no ${phrase(at)}  semi`,
  ],
  test: [
    'pytest',
    (at) => [`____ test_${at} ____`],
    (at, isBad) => (isBad ? `E   KeyError: ${at}` : `    total = ${at}`),
  ],
  hits: ['rg fee', (at) => [`src/m${at}.ts`], (at, isBad) => `${at}:${isBad ? 'function fee() {' : 'fee(tons);'}`],
  diff: [
    'git diff',
    (at) => [`diff --git a/m${at} b/m${at}`, `@@ -${at},9 +${at},9 @@`],
    (at, isBad) => `${isBad ? '+' : ' '}fee(${at})`,
  ],
  history: ['git log', (at) => [`commit ${String(at).padStart(40, 'a')}`], (at) => `    fix: ${phrase(at)}`],
};

test.each(Object.keys(LAYOUTS))('a kept line stands under its own heading: %s', (name) => {
  const [subject, headingOf, lineOf] = LAYOUTS[name];
  const runtime = sandbox().runtime();
  const records = fc.array(fc.tuple(fc.integer({ min: 6, max: 40 }), fc.nat(80)), { minLength: 8, maxLength: 30 });
  const holds = fc.property(records, rooms, (sizes, maxChars) => {
    const lines = name === 'test' ? ['= FAILURES ='] : [];
    const headings = lines.map(() => []);
    for (const [record, [size, bad]] of sizes.entries()) {
      const heading = headingOf(record);
      const numbers = heading.map((_, at) => lines.length + at + 1);
      lines.push(...heading, ...times(size, (at) => lineOf(record * 50 + at + 1, at === bad)));
      headings.push(...heading.map(() => []), ...times(size, () => [numbers]));
    }
    const shown = new Set(rowsOf(lines, { subject, maxChars }, runtime).flatMap(({ number }) => number ?? []));
    expect([...shown].flatMap((number) => headings[number - 1]).filter((number) => !shown.has(number))).toEqual([]);
  });
  fc.assert(holds, { ...RUNS, numRuns: RUNS.numRuns / 3 });
});

const MESSAGES = ['no berth', 'expected 4 to be 5', 'expected 4 to be 6', 'no field "a"', 'no field "b"'];
const REPORTS = {
  test: (at, message) => [`FAIL case_${at}`, `TypeError: ${message}`, `    at check (test/a.js:${at + 1}:5)`, ''],
  compiler: (at, message) => [`src/m${at}.c:4:9: error: ${message}`],
  warning: (at, message) => [`src/m${at}.c:4:9: warning: ${message}`],
  server: (at, message) => [`2025-03-04 08:00:${10 + (at % 50)} ERROR ${message}`],
  rows: (_at, message) => [`the latest reading says ${message}`],
};

test.each(Object.keys(REPORTS))(
  'lines are called alike only when they say the same, and the count is true: %s',
  (name) => {
    const runtime = sandbox().runtime();
    let counted = 0;
    const lists = fc
      .subarray(MESSAGES, { minLength: 1 })
      .chain((some) => fc.array(fc.constantFrom(...some), { minLength: 60, maxLength: 200 }));
    const holds = fc.property(lists, rooms, (messages, maxChars) => {
      const lines = [...passing(100), ...messages.flatMap((message, at) => REPORTS[name](at, message)), ...passing(9)];
      const rows = rowsOf(lines, { maxChars }, runtime);
      for (const [at, { tally }] of rows.entries()) {
        if (!tally) continue;
        const same = messages.filter((message) => rows[at - 1].text.endsWith(message)).length;
        if (tally[2] === 'alike in all') expect(Number(tally[1])).toBe(same);
        else expect(Number(tally[1])).toSatisfy((count) => count > same && count <= messages.length);
        counted++;
      }
    });
    fc.assert(holds, { ...RUNS, numRuns: RUNS.numRuns / 3 });
    expect(counted).toBeGreaterThan(0);
  },
);

test('a gap is called passing only if it hides no failure or warning', () => {
  const runtime = sandbox().runtime();
  const stretch = fc.oneof(
    fc.integer({ min: 5, max: 60 }).map(passing),
    fc.nat(3).map((at) => [`FAIL case_${at}`, 'Error: no berth']),
    fc.constant(['warning: the cache is cold']),
  );
  const holds = fc.property(fc.array(stretch, { minLength: 20, maxLength: 60 }), rooms, (stretches, maxChars) => {
    const lines = stretches.flat();
    for (const { gap } of rowsOf(lines, { maxChars }, runtime)) {
      if (gap?.[3]) expect(lines.slice(gap[1] - 1, gap[2]).filter((line) => !line.includes('✓'))).toEqual([]);
    }
  });
  fc.assert(holds, RUNS);
});

test('the counts in a diff’s gaps are those of the hidden lines', () => {
  const runtime = sandbox().runtime();
  const hunks = fc.array(fc.array(fc.constantFrom('+', '-', ' ', '--- ', '+++ '), { minLength: 9, maxLength: 90 }), {
    minLength: 9,
  });
  const holds = fc.property(hunks, rooms, (marks, maxChars) => {
    const lines = [
      'diff --git a/a b/a',
      ...marks.flatMap((hunk) => ['@@ -1 +1 @@', ...hunk.map((mark, at) => mark + phrase(at)), ' end']),
    ];
    for (const { gap } of rowsOf(lines, { maxChars }, runtime)) {
      const hidden = (mark) => lines.slice(gap[1] - 1, gap[2]).filter((line) => line[0] === mark).length;
      if (gap?.[3]) expect(gap[3]).toBe(`+${hidden('+')} -${hidden('-')}`);
    }
  });
  fc.assert(holds, RUNS);
});

test('a preview says that its gaps are not a file’s line numbers, unless they are', () => {
  const runtime = sandbox().runtime();
  const source = (at) => (at % 20 ? `  total += fee(${at});` : `export function fee${at}() {`);
  const views = fc.constantFrom(
    ["sed -n '300,$p' a.ts", source, true],
    ['cat a.ts b.ts', source, true],
    ['git blame a.ts', (at) => `abcdef12 (Ann 2025-03-04 ${at + 40}) ${source(at)}`, true],
    ['grep -rn fee .', (at) => `src/m${at % 9}.ts:${at}:${source(at)}`, true],
    ['git diff', (at) => ['diff --git a/a b/a', '@@ -1 +1 @@'][at] ?? `+${source(at)}`, true],
    ['cat a.ts', source, false],
  );
  const holds = fc.property(
    views,
    fc.integer({ min: 700, max: 1200 }),
    rooms,
    ([subject, lineAt, differ], count, maxChars) => {
      const rows = rowsOf(times(count, lineAt), { subject, maxChars }, runtime);
      expect(rows.some(({ text }) => text.includes('not by those of a file'))).toBe(differ);
    },
  );
  fc.assert(holds, { ...RUNS, numRuns: RUNS.numRuns / 2 });
});
