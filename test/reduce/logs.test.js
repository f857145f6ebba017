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

test('every failure is named before any is detailed, and the preview says how many are not', () => {
  const body = preview([times(120, failure), '120 failed'], { exitCode: 1 });
  for (let at = 0; at < 120; at++) expect(body).toContain(`FAIL case_${at}\n`);
  const detailed = body.match(/at check/g).length;
  expect(detailed).toBeGreaterThan(2);
  expect(body).toContain(`[spillway: ${120 - detailed} of 120 failures are not detailed]`);
});

test('when not even the names fit, a rare failure is kept and the unnamed are counted', () => {
  const errors = times(900, (at) => `src/m${at}.py:4: error: Function is missing a type annotation`);
  const body = preview([errors.slice(0, 700), 'src/fee.py:9: error: Name "rate" is not defined', errors.slice(700)]);
  expect(body).toContain('Name "rate" is not defined');
  expect(body).toContain(`${901 - body.match(/: error: /g).length} of those not named`);
});

test('a failure that is reported three times counts once', () => {
  const names = times(60, (at) => `test_case_${at}`);
  const body = preview([
    '===== test session starts =====',
    names.map((name) => `tests/test_a.py::${name} FAILED [ 50%]`),
    names.flatMap((name, at) => [
      `_____ ${name} _____`,
      ...times(9, (line) => `E   ${at} ${phrase(line)} ${'-'.repeat(40)}`),
    ]),
    names.map((name) => `FAILED tests/test_a.py::${name} - assert 1 == 2`),
  ]);
  expect(body).toMatch(/ of 60 failures are not detailed\]/);
});

test('errors come before warnings, which are grouped by rule', () => {
  const warnings = times(300, (at) => `src/m${at}.c:4:9: warning: unused variable ‘v${at}’ [-Wunused-variable]`);
  const body = preview([warnings, 'src/z.c:8:1: error: expected ‘;’', warnings]);
  expect(body).toContain('src/z.c:8:1: error: expected ‘;’');
  expect(body).toContain('[-Wunused-variable]\n[600 alike in all]');
});

test('library frames fold, and causes and project frames stay', () => {
  const frames = times(40, (at) => `\tat org.springframework.web.Filter${at}.run(Filter.java:${at})`);
  const body = preview([
    ['java.lang.IllegalStateException: no berth', ...frames, '\tat port.Dock.assign(Dock.java:12)', ...frames],
    ['Caused by: java.io.IOException: chart is missing', ...frames, '\tat port.Chart.load(Chart.java:7)', 'stopped'],
  ]);
  expect(body).not.toContain('springframework');
  for (const kept of ['Dock.java:12', 'Caused by: java.io.IOException: chart is missing', 'Chart.java:7']) {
    expect(body).toContain(kept);
  }
});

test('passing tests whose names speak of errors are not failures', () => {
  const body = preview([times(400, (at) => `  ✓ reports ERROR: FAILED for ${phrase(at)}`), '400 passing']);
  expect(body).toBe('[1-400: passing ×400]\n400 passing');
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

test('a server log keeps its rare records, and one of a repeated error with its count', () => {
  const lines = times(3000, (at) =>
    record(at, at % 20 ? `INFO served ${at} in ${20 + (at % 9)} ms` : `ERROR cache ${at} is cold`),
  );
  lines.splice(1500, 0, record(0, 'INFO switching to the standby replica'), record(1, 'INFO served 77 in 48000 ms'));
  const body = preview(lines);
  expect(body).toContain('standby replica');
  expect(body).toContain('48000 ms');
  expect(body).toContain('[150 alike in all]');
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
  expect(body).toContain('passing ×200');
});

test('a failure behind a prefix that no rule knows is kept', () => {
  const lines = [...passing(200), ...failure(7), ...passing(200)].map((line) => `<worker 3> ${line}`);
  expect(preview(lines)).toContain(lines.slice(200, 202).join('\n'));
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
    '1 failed, 300 passed',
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
