import { expect, test } from 'vitest';
import { passing, phrase, preview, reduced, times } from './preview.js';

const fileDiff = (path, hunks) => [
  `diff --git a/${path} b/${path}`,
  'index 1a..2b 100644',
  `--- a/${path}`,
  `+++ b/${path}`,
  ...hunks.flat(),
];
const hunk = (...changes) => ['@@ -1,3 +1,3 @@', ' before', ...changes, ' after'];
const jobs = (count, odd) =>
  times(count, (at) => ({ id: `job_${at}`, state: 'done', ms: 100 + (at % 50), ...odd[at] }));

test('search hits name every file, with a count of what is hidden', () => {
  const body = preview(times(2400, (at) => `src/unit${Math.floor(at / 12)}.ts:${at}:  meter.count(${at});`));
  for (let file = 0; file < 200; file++) expect(body).toMatch(new RegExp(`unit${file}\\.ts(:\\d| ×12)`));
  expect(body).toContain('2400 hits in 200 files');
});

test('among many uses, search hits keep the definition', () => {
  const uses = times(900, (at) => `src/unit${at % 90}.ts:${at}:  const fee = tariff(${at});`);
  expect(preview([uses, 'src/z.ts:4:export function tariff(tons) {', uses])).toContain('export function tariff');
});

test.each(['[7/90]', '(7/90)', '12/03', '0.25'])(
  'lines that start with %s and name a place are no search hits',
  (start) => {
    const line = (at) => `${start} ${at === 200 ? 'ERROR' : 'runs'} tests/a${at}.js:3:1 › ${at}`;
    const body = preview(times(400, line));
    expect(body).not.toContain('hits in');
    expect(body).toContain('ERROR tests/a200.js');
  },
);

test('hits under headings keep their file', () => {
  const body = preview(
    times(80, (file) => [`src/unit${file}.ts`, ...times(15, (at) => `${at + 1}:  meter.count(${at});`), '']),
  );
  for (let file = 0; file < 80; file++) expect(body).toContain(`unit${file}.ts`);
});

test('a listing too long to name counts every file under its folder', () => {
  const body = preview(times(6000, (at) => `packages/part${at % 40}/lib/module-${at}.js`));
  const counted = [...body.matchAll(/×(\d+)/g)].reduce((sum, [, count]) => sum + Number(count), 0);
  expect(counted + body.match(/^packages/gm).length).toBe(6000);
});

test('a drawn tree keeps its top level and the way down to trouble', () => {
  const leaves = (at) =>
    times(40, (leaf) => `│ ├── leaf${leaf}@1.0.0${at === 20 && leaf === 30 ? ' invalid: "^2"' : ''}`);
  const body = preview(['app@1.0.0', times(30, (at) => [`├─┬ part${at}@1.0.0`, ...leaves(at)])]);
  expect(body.match(/part\d+/g)).toHaveLength(30);
  expect(body).toContain('leaf30@1.0.0 invalid');
});

test('a diff names every file, keeps hunks whole and conflicts, and folds lock files', () => {
  const edit = hunk('-const limit = 10;', '+const limit = 1000;');
  const conflict = hunk('+<<<<<<< HEAD', '+ours', '+=======', '+theirs', '+>>>>>>> topic');
  const body = preview([
    fileDiff(
      'package-lock.json',
      times(300, (at) => [hunk(`-  "v": "1.${at}"`, `+  "v": "2.${at}"`)]),
    ),
    times(40, (at) => fileDiff(`src/unit${at}.ts`, [hunk(`-log(${at});`, `+logger.info(${at});`)])),
    fileDiff('src/limit.ts', [edit]),
    fileDiff('src/merge.ts', [conflict]),
    fileDiff('src/z.ts', [hunk('+end')]),
  ]);
  for (const kept of [
    edit.join('\n'),
    conflict.join('\n'),
    'package-lock.json',
    '+300 -300',
    '[40 of this kind, not all the same]',
  ])
    expect(body).toContain(kept);
  for (let at = 0; at < 40; at++) expect(body).toContain(`unit${at}.ts`);
  expect(body).not.toContain('"v"');
});

test('history starts at the newest commit and counts the hidden ones', () => {
  const commit = (at) => [
    `commit ${String(at).padStart(40, 'a')}`,
    'Author: A <a@example.com>',
    'Date:   today',
    '',
    `    fix: ${phrase(at)}`,
    '',
  ];
  const body = preview(times(300, commit));
  expect(body.startsWith(commit(0).join('\n'))).toBe(true);
  const hidden = [...body.matchAll(/(\d+) commits?\]/g)].reduce((sum, [, count]) => sum + Number(count), 0);
  expect(hidden + body.match(/^commit/gm).length).toBe(300);
});

const ODD = { 200: { state: 'stalled' }, 410: { ms: 98_000 }, 555: { note: 'moved by hand' } };
test.each([
  ['minified JSON', JSON.stringify({ jobs: jobs(800, ODD), next: 'page-2' })],
  ['indented JSON', JSON.stringify(jobs(800, ODD), null, 2)],
  ['JSON that was cut off', JSON.stringify(jobs(800, ODD)).slice(0, -5)],
  [
    'JSON lines',
    jobs(800, ODD)
      .map((job) => JSON.stringify(job))
      .join('\n'),
  ],
  [
    'a stream of JSON documents',
    jobs(800, ODD)
      .map((job) => JSON.stringify(job, null, 2))
      .join('\n'),
  ],
  ['CSV with CRLF', ['id,state,ms', ...jobs(800, ODD).map((job) => Object.values(job).join(','))].join('\r\n')],
  [
    'a SQL client’s table',
    [' id | state | ms', '----+---+---', ...jobs(800, ODD).map((job) => ` ${Object.values(job).join(' | ')}`)].join(
      '\n',
    ),
  ],
])('%s gives its count, a sample and the odd rows', (_name, text) => {
  const body = preview(text);
  for (const kept of ['800 ', 'job_0', 'job_200', 'stalled ×1', 'job_410', 'job_555']) expect(body).toContain(kept);
});

test('JSON lines keep an example of every kind of error, however many there are of another', () => {
  const record = (at) =>
    at % 5 ? { level: 30, msg: phrase(at) } : { level: 50, msg: at === 700 ? 'lease lost' : `retry ${at}` };
  expect(preview(times(1500, (at) => JSON.stringify(record(at))))).toContain('lease lost');
});

test('a table aligned with spaces keeps its header and its odd rows', () => {
  const row = (at) =>
    `web-${at}-x7k2p   ${at === 321 ? '0/1   Pending' : '1/1   Running'}   ${at === 77 ? 412 : at % 3}   ${at % 9}d`;
  const body = preview(['NAME   READY   STATUS   RESTARTS   AGE', times(600, row)]);
  for (const kept of ['RESTARTS', 'web-321-', 'web-77-']) expect(body).toContain(kept);
});

test.each(['kubectl get pods -o yaml', 'cat pods.yaml'])(
  'an odd line of `%s` comes with its record’s name',
  (subject) => {
    const pod = (at) => [
      '- metadata:',
      `    name: web-${at}`,
      '  status:',
      `    phase: ${at === 93 ? 'Pending' : 'Running'}`,
    ];
    expect(preview(times(400, pod), { subject })).toMatch(/name: web-93\n.*\n +phase: Pending/);
  },
);

test('a web page keeps its title and text, and drops scripts and navigation', () => {
  const script = `<script>${'track(1);'.repeat(4000)}</script><nav>${'<li>Some other page of this site</li>'.repeat(200)}</nav>`;
  const body = preview(
    `<!DOCTYPE html><html><head><title>Tides</title></head>${script}<h1>Spring</h1><p>High water is at <b>06:12</b> today.</p>${script}</html>`,
  );
  for (const kept of ['Tides', 'Spring', 'High water is at <b>06:12</b> today.']) expect(body).toContain(kept);
  expect(body).not.toContain('track(1)');
});

test('a long source file gives its start and its definitions', () => {
  const source = times(40, (at) => [
    `export function fee${at}(tons) {`,
    ...times(20, () => '  if (!tons) throw new Error("failed");'),
    '}',
  ]);
  expect(preview(source).match(/export function/g)).toHaveLength(40);
});

test('a crash between two source files is kept', () => {
  const source = times(600, (at) => `fee_${at} = tariff(${at})`);
  const crash = ['Traceback (most recent call last):', '  File "fee.py", line 3, in <module>', 'KeyError: 7'];
  expect(preview([source, crash, source], { subject: 'cat fee.py; python fee.py; cat old.py' })).toContain(
    crash.join('\n'),
  );
});

test('one output may hold several shapes in turn', () => {
  const { body } = reduced([
    times(400, (at) => `src/unit${at % 9}.ts:${at}:meter.count(${at})`),
    fileDiff(
      'src/limit.ts',
      times(6, (at) => [hunk(`-${phrase(at)}`, '+const limit = 1000;')]),
    ),
    'Running the tests',
    passing(300),
    ['FAIL rounds cents', 'Error: expected 4 to be 5'],
    passing(30),
    JSON.stringify(jobs(500, ODD)),
  ]);
  for (const kept of ['400 hits in 9 files', '+const limit = 1000;', 'expected 4 to be 5', 'job_200'])
    expect(body).toContain(kept);
});

test('every record of a JSON list is named before any is detailed', () => {
  const issue = (at) => ({
    url: `https://example.com/${at}`,
    user: { name: 'ann', id: 7 },
    title: phrase(at),
    body: phrase(at).repeat(30),
  });
  for (const indent of [0, 2]) {
    const body = preview(JSON.stringify(times(100, issue), null, indent));
    for (let at = 0; at < 100; at++) expect(body).toContain(`\t${phrase(at)}`);
  }
});

test.each([' | ', '   ', ','])('rows split by "%s" give the top rows by each number', (mark) => {
  const row = (at) => [`mod${at}`, (at * 389) % 2000, `${(at * 761) % 2000}ms`].join(mark);
  const body = preview([['name', 'size', 'time'].join(mark), times(2000, row)]);
  for (let top = 1990; top < 2000; top++) {
    expect(body).toContain(`${mark}${top}${mark}`);
    expect(body).toContain(`${mark}${top}ms`);
  }
});

test('gaps in a table name their rows', () => {
  const body = preview(times(300, (at) => `pod_${at} | ${at % 9} | ${'ready and steady '.repeat(5)}`));
  for (let at = 0; at < 300; at++) expect(body).toMatch(new RegExp(`pod_${at}\\b`));
});

test('a huge hunk does not crowd out a small one', () => {
  const body = preview([
    fileDiff('archive.md', [['@@ -1,9000 +0,0 @@', ...times(9000, (at) => `-note ${at}`)]]),
    fileDiff('fee.js', [hunk('-const fee = 1;', '+const fee = 100;')]),
  ]);
  expect(body).toContain('-const fee = 1;\n+const fee = 100;');
  expect(body).toContain('-note 0');
});

test('a diff of files with Windows line ends reads as one of files without', () => {
  const edits = times(120, (at) => [
    hunk(
      ' ',
      `-old ${phrase(at)}`,
      `+new ${phrase(at + 1)}`,
      ' ',
      times(9, () => ' as it was'),
    ).flat(),
  ]);
  const lines = fileDiff('src/a.cpp', edits);
  const saved = lines.map((line, at) => (at > 3 && !line.startsWith('@@') ? `${line}\r` : line));
  expect(preview(saved)).toBe(preview(lines));
});

test('search hits that say something new come before repeats', () => {
  const hit = (at) => (at % 100 < 90 ? 'with self.assertRaises(ValueError):' : `raise ValueError(${phrase(at)})`);
  const body = preview(times(600, (at) => `src/unit${Math.floor(at / 100)}.py:${at}:    ${hit(at)}`));
  for (let at = 0; at < 600; at++) if (at % 100 >= 90) expect(body).toContain(hit(at));
});

test('a field that differs between records comes before a shorter one that seldom does', () => {
  const entry = (at) => ({ name: phrase(at), version: `1.${at}.0`, notes: 'n'.repeat(90), os: at % 9 ? 'any' : 'mac' });
  const body = preview(JSON.stringify(times(130, entry), null, 1));
  for (let at = 0; at < 130; at++) expect(body).toContain(`\t"1.${at}.0"`);
});

test('a comma between quotes does not start a column', () => {
  const row = (at) => `${at},"${phrase(at)}${', and more'.repeat(at % 3)}",,${at === 700 ? 'stalled' : 'done'}`;
  expect(preview(['id,name,note,state', times(1500, row)])).toContain('state: done ×1499, stalled ×1');
});
