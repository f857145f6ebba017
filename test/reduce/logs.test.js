import { expect, test } from 'vitest';
import { passing, phrase, preview, reduced, times } from './preview.js';

const failure = (at) => [
  `FAIL case_${at}`,
  `AssertionError: expected ${at} to be ${at + 1}`,
  ...times(6, (line) => `    seen: ${phrase(at + line)} ${'and more '.repeat(6)}`),
  `    at check (test/case.js:${at + 1}:5)`,
  '',
];
const record = (at, message) => `2025-03-04 08:00:${String(at % 60).padStart(2, '0')} ${message}`;

test('each distinct cause is shown once, with its count, a name and a frame, before any second example', () => {
  const causeOf = (at) =>
    at === 97 ? 'KeyError: tide' : at % 2 ? 'TypeError: no berth' : `RangeError: ${phrase(at % 8)}`;
  const report = (at) => [
    `FAIL case_${at}`,
    causeOf(at),
    `    at check (test/case.js:${at + 1}:5)`,
    times(9, () => '    at run (node:internal/main:1:1)'),
    '',
  ];
  const body = reduced([times(300, report), '300 failed'], { exitCode: 1, maxChars: 2500 }).body;
  expect(body).toContain('FAIL case_1\nTypeError: no berth\n[149 alike in all]\n    at check (test/case.js:2:5)');
  expect(body).toContain('FAIL case_97\nKeyError: tide\n    at check (test/case.js:98:5)');
  for (const at of [0, 2, 4, 6]) expect(body).toContain(`RangeError: ${phrase(at)}`);
  expect(body).toMatch(/--failure.*\n300 failed$/s);
});

test('a rare compiler error is kept among many of another', () => {
  const errors = times(900, (at) => `src/m${at}.py:4: error: Function is missing a type annotation`);
  const body = preview([errors.slice(0, 700), 'src/fee.py:9: error: Name "rate" is not defined', errors.slice(700)]);
  expect(body).toContain('Name "rate" is not defined');
  expect(body).toContain('annotation\n[900 alike in all]');
});

test('a failure that is reported three times counts once, and its explanation may be deeply indented', () => {
  const names = times(60, (at) => `test_case_${at}`);
  const body = preview([
    '===== test session starts =====',
    names.map((name) => `tests/test_a.py::${name} FAILED [ 50%]`),
    names.flatMap((name) => [
      `_____ ${name} _____`,
      ...times(12, (line) => `    except ValueError: ${phrase(line)}`),
      'E                   assert [1] == [1, 2]',
      'E                     Right contains one more item',
    ]),
    names.map((name) => `FAILED tests/test_a.py::${name} - assert [1] == [1, 2]`),
  ]);
  expect(body).toMatch(/assert \[1\] == \[1, 2\]\n\[60 alike in all\]\nE +Right contains/);
});

test('a test’s name runs down its suites', () => {
  const report = (at) => [
    `  ${at + 1}) res`,
    '       .send()',
    `         should ${phrase(at)}:`,
    '     Error: no body',
    times(20, () => '      at x (node:events:1:1)'),
    '',
  ];
  const body = preview(times(90, report), { exitCode: 90 });
  expect(body).not.toMatch(/\) res\n\[/);
});

test('a failure’s place does not stand above the next failure’s name', () => {
  const report = (at) => [
    `_____ test_${at} _____`,
    times(30, (line) => `    ${phrase(line)}`),
    `E   KeyError: ${at % 2}`,
    '',
    `tests/a.py:${at}: KeyError`,
  ];
  const rows = preview(['= FAILURES =', times(60, report), '60 failed'], { exitCode: 1 }).split('\n');
  const places = rows.flatMap((row, at) => (row.startsWith('tests/a.py') ? at : []));
  expect(places.length).toBeGreaterThan(1);
  for (const at of places)
    expect(rows.slice(0, at).findLast((row) => row.startsWith('___'))).toContain(`test_${rows[at].split(':')[1]} `);
});

test('a CI job is explained by its failed step, whose ending is unbroken', () => {
  const probes = times(300, (at) => `probe${at}.c:1:1: error: ${phrase(at)} is undeclared`);
  const ending = times(25, (at) => `the ${phrase(at)} is out of date`);
  const cleaning = times(200, (at) => `removing ${phrase(at)}`);
  const step = [
    '##[group]Run ./verify',
    passing(50),
    'fatal: the chart is stale',
    ending,
    '##[error]Process completed with exit code 1.',
  ];
  const body = preview(['##[group]Run ./configure', probes, step.flat(), cleaning], { exitCode: 1 });
  expect(body).toContain(step.slice(2).flat().join('\n'));
  expect(body).not.toContain('undeclared');
  expect(body.match(/removing/g)).toHaveLength(1);
});

test('colour codes that were spelled out hide no failure, and are shown as written', () => {
  const error = '^[[96ma.ts^[[0m:^[[93m5^[[0m:^[[93m6^[[0m - ^[[91merror^[[0m TS6196: unused';
  const lines = [passing(300), error, passing(300)].flat().map((line) => `^[[2m${line}`);
  expect(preview(lines)).toContain(`[1-300: passing]\n^[[2m${error}\n`);
});

test('a passing run keeps the coverage that it was asked for', () => {
  const row = (at) => `shop/m${at}.py      ${60 + at}      ${at % 7 ? '0   100%' : `${at + 1}    91%   3-9`}`;
  const body = preview([passing(900), 'Name   Stmts   Miss  Cover   Missing', '-----', times(200, row), '900 passed']);
  for (let at = 0; at < 200; at += 7) expect(body).toContain(row(at));
  expect(body).toContain('Missing');
  expect(body).not.toContain(row(50));
});

test('errors come before warnings, which are grouped by rule', () => {
  const warnings = times(300, (at) => `src/m${at}.c:4:9: warning: unused variable ‘v${at}’ [-Wunused-variable]`);
  const body = preview([warnings, 'src/z.c:8:1: error: expected ‘;’', warnings]);
  expect(body).toContain('src/z.c:8:1: error: expected ‘;’');
  expect(body).toContain('[-Wunused-variable]\n[600 of this kind, not all the same]');
});

test('library frames fold, and causes and project frames stay', () => {
  const frames = times(40, (at) => `\tat org.springframework.web.Filter${at}.run(Filter.java:${at})`);
  const body = preview([
    ['java.lang.IllegalStateException: no berth', ...frames, '\tat port.Dock.assign(Dock.java:12)', ...frames],
    ['Caused by: java.io.IOException: chart is missing', ...frames, '\tat port.Chart.load(Chart.java:7)', 'stopped'],
  ]);
  expect(body.match(/springframework/g).length).toBeLessThan(15);
  for (const kept of ['Dock.java:12', 'Caused by: java.io.IOException: chart is missing', 'Chart.java:7']) {
    expect(body).toContain(kept);
  }
});

test('passing tests whose names speak of errors are not failures', () => {
  const body = preview([times(400, (at) => `  ✓ reports ERROR: FAILED for ${phrase(at)}`), '400 passing']);
  expect(body).toBe('[1-400: passing]\n400 passing');
});

test('a tool that no rule knows keeps the line that breaks its pattern, with its block', () => {
  const checks = times(500, (at) => `probe ${phrase(at)} -> fine`);
  const trouble = [
    'probe customs gate -> could not connect',
    '  gateway 10.0.0.9 closed the port',
    '  retried 3 times',
  ];
  const body = preview([checks.slice(0, 260), trouble, checks.slice(260)], { exitCode: 2 });
  expect(body).toContain(trouble.join('\n'));
});

test('an error is seen after any number of harmless lines that are worded like it', () => {
  const ending = (at) => (at === 300 ? 'TimeoutError' : `Result${at}Ok`);
  const lines = times(600, (at) => `job ${at} ended with ${ending(at)}: nothing to do`);
  const request = { steps: [{ prints: 'log', isBounded: false }], exitCode: 1 };
  expect(preview(lines, request)).toContain('job 300 ended with TimeoutError');
});

test('a server log keeps its rare records, and one of a repeated error with its count', () => {
  const lines = times(3000, (at) =>
    record(at, at % 20 ? `INFO served ${at} in ${20 + (at % 9)} ms` : `ERROR cache ${at} is cold`),
  );
  lines.splice(1500, 0, record(0, 'INFO switching to the standby replica'), record(1, 'INFO served 77 in 48000 ms'));
  const body = preview(lines);
  expect(body).toContain('standby replica');
  expect(body).toContain('48000 ms');
  expect(body).toContain('[150 of this kind, not all the same]');
});

test.each([
  ['a CI runner', 'test\tRun tests\t2025-03-04T08:00:00.1234567Z '],
  ['a container build', '#9 12.34 '],
  ['a monorepo runner', '@port/web:test: '],
  ['Compose', 'web-1  | '],
])('a run wrapped by %s is read as if it were bare', (_name, prefix) => {
  const lines = [...passing(200), ...failure(7), ...passing(200), '1 failed'].map((line) => prefix + line);
  const body = preview(['#8 DONE 0.1s', lines]);
  expect(body).toContain(lines.slice(200, 209).join('\n'));
  expect(body).toContain(': passing]');
});

test('a failure behind a prefix that no rule knows is kept', () => {
  const lines = [...passing(200), ...failure(7), ...passing(200)].map((line) => `<worker 3> ${line}`);
  expect(preview(lines)).toContain(`[1-200: passing]\n${lines.slice(200, 202).join('\n')}`);
});

test('a flood of errors that differ by a word does not crowd out another kind', () => {
  const flood = times(900, (at) => record(at, `ERROR mail was not delivered to the ${phrase(at)} list`));
  const body = preview([flood.slice(0, 600), record(0, 'ERROR the disk is full'), flood.slice(600)]);
  expect(body).toContain('the disk is full');
  expect(body.length).toBeLessThan(4000);
});

test('a failure behind a pipe that reports success is kept', () => {
  expect(preview([passing(300), failure(3), passing(300)], { exitCode: 0, subject: 'make | tee log' })).toContain(
    'expected 3',
  );
});

test('the last command of a chain survives the first one’s shape', () => {
  const hits = times(600, (at) => `conf/app${at % 30}.conf:${at}:port = ${at}`);
  expect(preview([hits, '---', 'replica lag 91s'], { subject: 'grep -n port conf; echo' })).toMatch(/replica lag 91s$/);
});

test('a failure that no pattern knows is shown, and no verdict is made up', () => {
  const body = preview(
    [
      times(900, (at) => `scanning unit ${at}`),
      'cannot load project settings',
      times(900, (at) => `closing unit ${at}`),
    ],
    { exitCode: 1 },
  );
  expect(body).toContain('cannot load project settings');
  expect(body).not.toMatch(/pass|success|no errors/i);
});

test('RTK’s pointer to the full output is kept', () => {
  expect(preview([passing(300), '[full output: rtk recall 3f9a1c]', passing(300)])).toContain(
    '[full output: rtk recall 3f9a1c]',
  );
});

test('key lines lead with the failure', () => {
  expect(reduced([passing(300), failure(3), '1 failed, 300 passed']).keyLines.slice(0, 2)).toEqual([
    'FAIL case_3',
    'AssertionError: expected 3 to be 4',
  ]);
});

test('a place on its own line stays with the message under it', () => {
  const report = (at, message) => [`src/m${at}.svelte:2:1`, message, '<img src="a.png">', ''];
  const body = preview(
    times(200, (at) => report(at, at === 120 ? 'Error: no such name' : 'Warn: an image needs a description')),
  );
  expect(body).toContain('src/m120.svelte:2:1\nError: no such name');
  expect(body).toContain('src/m0.svelte:2:1\nWarn: an image needs a description');
});

test('failures whose messages come before their verdicts are grouped by them too', () => {
  const report = (at) => [
    `=== RUN   Test${at}`,
    `    a_test.go:${at}: ${at === 200 ? 'no tide' : 'no berth'}`,
    `--- FAIL: Test${at} (0.00s)`,
  ];
  const body = preview([times(400, report), 'FAIL'], { exitCode: 1 });
  expect(body).toContain('no berth\n[399 alike in all]\n--- FAIL: Test0 ');
  expect(body).toContain('no tide\n--- FAIL: Test200 ');
});

test('a message that was wrapped is counted whole', () => {
  const report = (at) => [
    `src/m${at}.py:4: error: Returning Any from function declared to return`,
    `"${at % 4 ? 'Integer' : 'Float'}"  [no-any-return]`,
    '        return result',
    '        ^~~~~~~~~~~~~',
  ];
  const body = preview(times(200, report), { exitCode: 1 });
  expect(body).toContain('"Integer"  [no-any-return]\n[150 alike in all]');
  expect(body).toContain('"Float"  [no-any-return]\n[50 alike in all]');
});

test('errors of one kind are given a total, though some also repeat exactly', () => {
  const error = (at) => `a.js(${at},9): error TS7006: Parameter '${at % 2 ? 'str' : `p${at}`}' has an 'any' type.`;
  const body = preview(times(300, error), { exitCode: 1 });
  expect(body).toContain('[150 alike in all]');
  expect(body).toContain('[300 of this kind, not all the same]');
});

test('a TAP report’s message belongs to its test, and a passing suite’s details to no failure', () => {
  const suite = (at) => [
    `# Subtest: suite ${at}`,
    `ok ${at} - ${phrase(at)}`,
    '  ---',
    `  owner: ${at === 7 ? 'harbour master' : 'crew'}`,
    '  ...',
  ];
  const report = (at) => [
    `not ok ${at} - case_${at}`,
    '  ---',
    '  error: |-',
    '    the tide was out',
    "  code: 'ERR_TEST'",
    '  ...',
  ];
  const body = preview(['TAP version 13', times(6, report), times(200, suite), '# fail 6'], { exitCode: 1 });
  expect(body).toContain('the tide was out\n[6 alike in all]');
  expect(body).toMatch(new RegExp(`ok 7 - ${phrase(7)}\\n.*\\n  owner: harbour master`));
});

test('quoted source is never shown without the place that it comes from', () => {
  const report = (at) => [
    'B905 `zip()` without an explicit `strict=` parameter',
    `   --> src/m${at}.py:${at + 101}:12`,
    '    |',
    `${at + 101} |     return zip(a${at}, b)`,
    '    |            ^^^^^^^^^^',
    `${at + 102} |     yield item${at}`,
    '',
  ];
  for (let maxChars = 1500; maxChars < 3000; maxChars += 100) {
    const body = preview([times(200, report), 'Found 200 errors.'], { exitCode: 1, maxChars });
    for (const [, at] of body.matchAll(/yield item(\d+)/g)) expect(body).toContain(`src/m${at}.py`);
  }
});

test('an indented failure is not put under the passing test above it', () => {
  const lines = [
    times(300, (at) => `ok ${at} - ${phrase(at)}`),
    times(30, () => '    '),
    '    not ok 1 - moors',
    '1 failed',
  ];
  expect(preview([lines.flat(), passing(200)], { exitCode: 1 })).not.toContain(`ok 299 - `);
});

test('lines that a console padded with spaces are read as they are without', () => {
  const verdict = (at) => `tests/test_a.py::test_${at} ${at === 70 ? 'FAILED' : 'PASSED'} [ ${at % 90}%]`;
  const lines = [...times(400, verdict), '=== 1 failed, 399 passed in 1.20s ==='];
  const gapsOf = (rows) => preview(rows, { exitCode: 1 }).match(/^\[\d+-\d+.*/gm);
  expect(gapsOf(lines.map((line) => `${line}   `))).toEqual(gapsOf(lines));
});
