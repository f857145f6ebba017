import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { searchArtifacts } from '../../src/artifacts/search.ts';
import { namesIn } from '../../src/store/files.ts';
import { artifactPath, cacheFolder } from '../../src/store/layout.ts';
import { sandbox } from '../support/sandbox.js';
import { numberedLines, storeOutput } from '../support/stored-output.js';

const NOISE = numberedLines(200, (n) => `step ${1500 + n} of the build finished in ${n}0 ms`);
const search = (box, query, options) => searchArtifacts(box.runtime(), query, options);
const idsOf = ({ hits }) => hits.map(({ id }) => id);

test.each([
  ['which version of safer-buffer is installed?', '├── safer-buffer@2.1.2'],
  ['why were the migrations skipped', 'skipping migration: table is locked'],
  ['ECONNREFUSED', '\u001b[31mError\u001b[0m: connect \u001b[1mECONNREFUSED\u001b[0m'],
  ['invoice_totals', 'at invoiceTotals (x.js)'],
  ['src/cart/total.ts:18', 'at src/cart/total.ts:18:22'],
  ['503', 'GET /orders 503'],
  ['4821', 'took 4821ms'],
  ['b7f2b28', 'commit b7f2b28c9d1e4f'],
  ['数据库', '无法连接数据库服务器'],
  ['タイムアウト', '接続がタイムアウトしました'],
  ['ошибки адреса', 'Ошибка: неверный адрес'],
  ['was not', 'it was not there'],
  ['timout', 'socket timeout'],
])('"%s" finds its line first', async (query, line) => {
  const box = sandbox();
  const { id } = storeOutput(box, `${NOISE}${line}\n${NOISE}`, { at: 1 });
  storeOutput(box, NOISE);
  const { hits, text } = await search(box, query);
  expect(hits[0]).toMatchObject({ id, line: 201 });
  expect(text).toContain(`${id}:201: `);
});

test('a number is not found inside a longer one', async () => {
  const box = sandbox();
  storeOutput(box, 'sent 1500 bytes\nsent 5000 bytes\n');
  expect((await search(box, '500')).text).toContain('No line matches');
});

test('a hit in one enormous line comes with its column, and the answer stays small', async () => {
  const box = sandbox();
  const line = Array.from({ length: 20_000 }, (_, at) => `{"order":"ord_${at}","state":"paid"}`).join(',');
  storeOutput(box, line);
  const [hit] = (await search(box, 'ord_12345')).hits;
  expect(hit.text).toContain('ord_12345');
  expect(line.startsWith(hit.text, hit.column - 1)).toBe(true);
  expect((await search(box, 'paid', { limit: 500 })).text.length).toBeLessThan(5000);
});

test('filters narrow by session, tool, time and project', async () => {
  const box = sandbox();
  const old = storeOutput(box, 'needle one', { at: 1000, session: 'old', project: 'elsewhere' });
  const fetched = storeOutput(box, 'needle two', { tool: 'WebFetch' });
  expect(idsOf(await search(box, 'needle'))).toEqual([fetched.id, old.id]);
  expect(idsOf(await search(box, 'needle', { session: 'old' }))).toEqual([old.id]);
  for (const filter of [{ tool: 'fetch' }, { since: 2000 }, { here: true }]) {
    expect(idsOf(await search(box, 'needle', filter))).toEqual([fetched.id]);
  }
});

function largeStore() {
  const box = sandbox();
  const oldest = storeOutput(box, `${NOISE}job_4711 crashed on 数据库\nfinished step\n`, { at: 1 });
  for (let count = 0; count < 15; count++) storeOutput(box, NOISE.repeat(12));
  return { box, oldest };
}

test('the index leads to an old artifact beyond what one search reads, even after damage', async () => {
  const { box, oldest } = largeStore();
  for (const query of ['job_4711', 'crashes', '数据库']) {
    expect(await search(box, query)).toMatchObject({ complete: true, hits: [{ id: oldest.id }] });
  }
  const shard = join(cacheFolder(box.home), 'search-v1', `${oldest.id[0]}.bin`);
  const intact = readFileSync(shard);
  writeFileSync(shard, intact.fill(0, intact.indexOf('\n', 20) + 1));
  expect(idsOf(await search(box, 'job_4711'))).toEqual([oldest.id]);
});

test('a search that left likely artifacts unread says so, and --all reads them', async () => {
  const { box, oldest } = largeStore();
  expect(await search(box, 'finished step')).toMatchObject({ complete: false, text: expect.stringContaining('--all') });
  const everything = await search(box, 'finished step', { all: true });
  expect([everything.complete, everything.hits[0].id]).toEqual([true, oldest.id]);
});

test('a search that finds nothing counts only the artifacts that it read', async () => {
  const { box } = largeStore();
  const { text, complete } = await search(box, 'walrus');
  const [read, unread] = text.match(/\d+(?= (?:more )?artifacts)/g).map(Number);
  expect([read < 16, read + unread, complete]).toEqual([true, 16, false]);
  expect((await search(box, 'walrus', { all: true })).text).toContain('No line matches in 16 artifacts');
});

test('a pruned artifact is forgotten, and a damaged one is reported', async () => {
  const box = sandbox();
  const pruned = storeOutput(box, 'needle');
  await search(box, 'needle');
  rmSync(artifactPath(box.home, pruned.id));
  box.write(artifactPath(box.home, 'damaged0'), '{"lines":["needle');
  expect(await search(box, 'needle')).toMatchObject({
    hits: [],
    complete: false,
    notes: [expect.stringContaining('damaged')],
  });
  expect(namesIn(join(cacheFolder(box.home), 'search-v1'))).toEqual([]);
});

test('a search works where its index cannot be written, and says when it had no time to build it', async () => {
  const box = sandbox();
  const { id } = storeOutput(box, 'needle');
  box.write(cacheFolder(box.home), 'not a folder');
  expect(idsOf(await search(box, 'needle'))).toEqual([id]);
  let minutes = 0;
  const slow = { ...box.runtime(), now: () => 60_000 * minutes++ };
  expect((await searchArtifacts(slow, 'needle')).text).toContain('not indexed yet');
});

test('the command takes a question in several words, and refuses one with none', async () => {
  const box = sandbox();
  const { id } = storeOutput(box, `${NOISE}socket timeout\n`);
  const { stdout } = await box.cli(['search', 'any', 'timout?', '--tool', 'bash', '--since', '1h', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ hits: [{ id, line: 201 }], notes: ['Read "timout" as "timeout".'] });
  expect(await box.cli(['search', '=>'])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('no word') });
});
