import { expect, test } from 'vitest';
import { fetchReads } from '../../src/artifacts/fetch.ts';
import { noteParent } from '../../src/artifacts/lineage.ts';
import { noteDenied, sessionReach } from '../../src/artifacts/reach.ts';
import { fetchBack } from '../../src/pipeline/spill/fetch-back.ts';
import { sandbox } from '../support/sandbox.js';
import { numberedLines, storeOutput } from '../support/stored-output.js';

const fetcher =
  (box, session = 'session-a') =>
  async (input) =>
    (await fetchBack(box.runtime(), { host: 'test', session }, { toolName: 'fetch', input })).text;

test('several ids share one room, and a wrong one does not cost the others', async () => {
  const box = sandbox();
  const [small, large] = ['one line', numberedLines(9000, (n) => `row ${n}`)].map((text) => storeOutput(box, text).id);
  const text = await fetcher(box)({ id: [small, 'zzzzzzzz', large] });
  expect(text).toMatch(/one line\n\[There is no artifact zzzzzzzz.*\]\n\[spillway .*\nrow 1\n/);
  expect(text).toMatch(new RegExp(`\\[More: the same call with {"id":"${large}","lines":"\\d+-9000"}\\]$`));
  expect(text.length).toBeLessThan(20_500);
  expect(await box.cli(['show', small, 'zzzzzzzz'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('one line'),
  });
  expect((await box.cli(['show', small, large, '--raw', '--lines', '1'])).stdout).toContain('row 1\n');
});

test('a query that names a run gives its latest result, and one that only shares its words searches too', async () => {
  const box = sandbox();
  const run = (subject, text, age) => storeOutput(box, text, { subject, at: Date.now() - age }).id;
  const earlier = run('sh dry-run.sh', 'rows to move: 11', 9);
  run('sh dry-run.sh', 'rows to move: 48213\nerror: in use', 8);
  run('rm dry-run.sh', '', 7);
  run('cat notes', 'the dry run took an hour', 6);
  const fetch = fetcher(box);
  const exact = await fetch({ query: 'sh dry-run.sh' });
  expect(exact).toMatch(new RegExp(`48213\nerror: in use\n\\[Also, newest first: ${earlier} sh dry-run.sh\\]$`));
  expect(await fetch({ query: 'dry-run' })).toMatch(/48213\nerror: in use[\s\S]*took an hour/);
  expect(await fetch({ query: 'sh dry-run.sh', grep: 'error' })).not.toContain('48213');
  expect((await box.cli(['show', '--run', 'sh dry-run', '--raw'])).stdout).toBe('rows to move: 48213\nerror: in use');
});

test('lines may be given as a pair, and a value of the wrong kind is named', async () => {
  const box = sandbox();
  const { id } = storeOutput(box, 'a\nb\nc\nd\n');
  expect(await fetcher(box)({ id, lines: [1, 3] })).toMatch(/\]\na\nb\nc$/);
  expect(await fetcher(box)({ id, lines: { from: 1 } })).toBe('The value of lines is of the wrong kind.');
});

test('an agent reaches its own session and those that it came from, less what is denied', async () => {
  const box = sandbox();
  const [own, parents, others] = ['session-a', 'parent', 'other'].map(
    (session) => storeOutput(box, `payroll of ${session}`, { session, subject: `cat ${session}.csv` }).id,
  );
  noteParent(box.home, 'session-a', 'parent');
  const fetch = fetcher(box);
  expect(await fetch({ id: parents })).toContain('payroll of parent');
  expect(await fetch({ id: others })).toContain('is another session’s');
  for (const input of [
    { id: others.slice(0, 7) },
    { id: `${own},${others}` },
    { query: 'payroll', all: true },
    { query: 'cat other.csv' },
  ])
    expect(await fetch(input)).not.toContain('payroll of other');
  noteDenied(box.home, 'session-a', { denied: [parents], allowed: [] });
  expect(await fetch({ id: parents })).toContain('A permission rule now denies');
  for (const query of ['payroll', 'cat parent.csv']) expect(await fetch({ query })).not.toContain('of parent');
  noteDenied(box.home, 'session-a', { denied: [], allowed: [parents] });
  const reads = (input) => fetchReads(box.home, sessionReach(box, 'session-a'), input).map(({ id }) => id);
  expect(reads({ id: `${own.toUpperCase()} ${others}` })).toEqual([own]);
  expect(reads({ query: 'payroll' }).sort()).toEqual([own, parents].sort());
});

test.each([
  [{ CLAUDE_CODE_SESSION_ID: 'session-a' }, [], ['session-a']],
  [{ CLAUDE_CODE_SESSION_ID: 'session-a' }, ['--everywhere'], ['neighbour', 'session-a', 'stranger']],
  [{}, [], ['neighbour', 'session-a', 'stranger']],
])('with %j and %j, the commands reach %j', async (env, flags, reached) => {
  const box = sandbox(env);
  const places = [{ session: 'session-a' }, { session: 'neighbour' }, { session: 'stranger', project: 'elsewhere' }];
  const ids = places.map(
    (place) => storeOutput(box, `payroll of ${place.session}\n`, { ...place, subject: `make of ${place.session}` }).id,
  );
  for (const args of [['search', 'payroll'], ['list'], ['show', ...ids]]) {
    const { stdout } = await box.cli([...args, ...flags]);
    expect([...new Set(stdout.match(/(?<=of )(?:session-a|neighbour|stranger)/g))].sort()).toEqual(reached);
  }
});

test('an agent whose session is not named reaches this project’s runs, and a session’s output only by its whole id', async () => {
  const box = sandbox({ GEMINI_CLI: '1' });
  const places = [{ session: 'terminal-1' }, { session: 'neighbour' }, { session: 'terminal-2', project: 'elsewhere' }];
  const ids = places.map(
    (place) => storeOutput(box, `pay of ${place.session}`, { ...place, subject: `make of ${place.session}` }).id,
  );
  const reached = async (...args) => [
    ...new Set((await box.cli(args)).stdout.match(/(?<=of )(?:terminal-\d|neighbour)/g)),
  ];
  for (const args of [
    ['search', 'pay'],
    ['list'],
    ['show', '--run', 'make'],
    ['show', ...ids.map((id) => id.slice(0, 7))],
  ])
    expect(await reached(...args)).toEqual(['terminal-1']);
  expect(await reached('show', ...ids)).toEqual(['terminal-1', 'neighbour']);
  noteDenied(box.home, 'neighbour', { denied: [ids[1]], allowed: [] });
  expect(await reached('show', ...ids)).toEqual(['terminal-1']);
});

test('a stored copy of what a search printed is withheld while anything is denied', async () => {
  const box = sandbox();
  const denied = storeOutput(box, 'payroll 7741').id;
  const { id } = storeOutput(box, 'payroll 7741\n3 passing', { subject: 'spillway search payroll; npm test' });
  expect(await fetcher(box)({ id })).toContain('3 passing');
  noteDenied(box.home, 'session-a', { denied: [denied], allowed: [] });
  expect(await fetcher(box)({ id })).toContain('A permission rule now denies');
});

test('a JSONPath gives exact values, from JSON as programs print it', async () => {
  const box = sandbox();
  const fetch = fetcher(box);
  const items = '[{"id": 1234567890123456789, "state": "open"},\r\n {"id": 2, "state": "1234567890123456789"}]';
  const { id } = storeOutput(box, `\ufeff{\x1b[1m"items"\x1b[0m: ${items}}\r\n`);
  expect(await fetch({ id, path: '$.items[?@.state=="open"].id' })).toMatch(
    /\n\$\.items\[0\]\.id: 1234567890123456789$/,
  );
  expect(await fetch({ id, path: '.items[1]' })).toContain('{"id":2,"state":"1234567890123456789"}');
  expect(await fetch({ id, path: 'items[9]' })).toContain('no text there with --path');
  expect(await fetch({ id, path: '$[?(process.exit())]' })).toContain('is not a JSONPath');
  const rows = storeOutput(
    box,
    numberedLines(3000, (n) => `{"n": ${n}}`),
  ).id;
  expect((await box.cli(['show', rows, '--path', '$[*].n'])).stdout).toMatch(
    /More: .* --lines \d+-3000 --path='\$\[\*\]\.n'\]/,
  );
  expect((await box.cli(['show', rows, '--path', '$[-2:].n', '--raw'])).stdout).toBe('2999\n3000\n');
  expect(await fetch({ id: storeOutput(box, 'ok 1').id, path: '$' })).toContain('is not JSON');
});
