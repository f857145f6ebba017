import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exportText, readExport } from '../../../src/analytics/team/export-file.ts';
import { addExports, findExports } from '../../../src/analytics/team/include.ts';
import { usageByPerson } from '../../../src/analytics/team/people.ts';
import { requestCount } from '../../../src/analytics/usage/request.ts';
import { totalsOf } from '../../../src/analytics/usage/totals.ts';
import { loadPrices } from '../../../src/cost/prices.ts';
import { recordInLedger } from '../../../src/store/ledger.ts';
import { sandbox } from '../../support/sandbox.js';
import { sessionScript } from '../savings/session-script.js';
import { HOUR, jsonOf, MINUTE, NOON, reply, transcriptPath, writeTranscript } from '../usage/transcripts.js';

const request = (n, more) => ({
  ...{ id: `msg_${String(n).padStart(20, '0')}`, at: NOON + n * MINUTE, host: 'claude-code', session: 's' },
  ...{ project: 'shop', model: 'claude-sonnet-4-6', sidechain: false, input: 1000, output: 10 },
  ...{ cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0, ...more },
});
const range = (from, to) => Array.from({ length: to - from }, (_, n) => request(from + n));

/** A lead with a folder of exports. */
function lead() {
  const box = sandbox();
  const [folder, prices, skipped] = [join(box.root, 'team'), loadPrices(box.home), []];
  const receive = (name, requests, { file = `${name}.json`, saved = {}, now = NOON } = {}) =>
    box.write(
      join(folder, file),
      exportText(requests, { name, now, prices, savedUsd: new Map(Object.entries(saved)) }),
    );
  function include(own = [], more) {
    const history = { requests: own, unreadable: skipped };
    const savedUsd = addExports(history, findExports(folder), {
      hosts: ['claude-code'],
      prices,
      spanOf: () => 1,
      ...more,
    });
    return { requests: history.requests, savedUsd };
  }
  function people(own) {
    const { requests, savedUsd } = include(own);
    return usageByPerson({ runtime: box.runtime(), readers: [], prices, requests, includedSavings: savedUsd });
  }
  return { box, folder, prices, receive, include, people, skipped };
}

describe('a request counts once', () => {
  test('in exports that overlap, however many there are', () => {
    const { receive, include } = lead();
    receive('ana', range(0, 3000));
    receive('ana', range(2000, 5000), { file: 'later/ana.json' });
    expect(requestCount(include().requests)).toBe(5000);
  });

  test('in one’s own export, whose name later requests take too', () => {
    const { receive, people } = lead();
    receive('lee', range(0, 2));
    expect(people(range(0, 3))).toMatchObject([{ person: 'lee', inputTokens: 3000 }]);
  });

  test('in a session that was handed over, which does not make the export one’s own', () => {
    const { receive, people } = lead();
    receive('ana', range(2, 6));
    expect(people(range(0, 3))).toMatchObject([
      { person: '(you)', inputTokens: 2000 },
      { person: 'ana', inputTokens: 4000 },
    ]);
  });

  test('but two that a gateway gave one id count twice', () => {
    const { receive, include } = lead();
    receive('ana', [request(0, { id: 'msg_1' })]);
    receive('bo', [request(1, { id: 'msg_1' })]);
    expect(requestCount(include().requests)).toBe(2);
  });

  test('and so does a session’s saving, at its latest figure', () => {
    const { receive, people } = lead();
    receive('ana', range(0, 2), { file: '1.json', saved: { s: 1 } });
    receive('ana', range(0, 4), { file: '2.json', saved: { s: -5 }, now: NOON + 2 * HOUR });
    receive('ana', range(0, 3), { file: '3.json', saved: { s: 3 }, now: NOON + HOUR });
    expect(people()).toMatchObject([{ savedUsd: -5 }]);
  });
});

test('costs are the exporter’s, and a model without one is named or priced request by request', () => {
  const { box, receive, include, prices } = lead();
  receive('ana', [request(0, { costUsd: 2 }), ...[1, 2].map((n) => request(n, { model: '/home/ana/own.gguf' }))]);
  expect(totalsOf(include().requests, prices)).toMatchObject({ totalCost: 2, unpricedModels: ['own.gguf'] });
  const price = { input: 1000, output: 0, longContext: { aboveTokens: 1500, input: 9000, output: 0 } };
  box.write(join(box.home, 'prices.json'), JSON.stringify({ models: { 'own.gguf': price } }));
  const ours = loadPrices(box.home);
  expect(totalsOf(include([], { prices: ours }).requests, ours).totalCost).toBe(4);
});

test.each([
  ['is cut short', (text) => text.slice(0, -4), 'cut short'],
  ['has lost a figure', (text) => text.replace('[1000,', '['), 'damaged at runs.0'],
  ['has lost a key', (text) => text.replace(/"keys":".{4}/, '"keys":"'), 'damaged at runs.0'],
  ['has a negative count', (text) => text.replace('[1000,', '[-1,'), 'damaged at runs.0.input'],
  ['has an impossible time', (text) => text.replace('"gapMs":[', '"gapMs":[900'), 'damaged at runs.0'],
  ['is of a later version', (text) => text.replace('"version":1', '"version":2'), 'Upgrade Spillway'],
  ['is something else', () => '{"daily":[]}', 'not written by'],
])('a file that %s is named and left out whole', (_name, damage, cause) => {
  const { box, folder, receive, people, skipped } = lead();
  const path = receive('ana', range(0, 2));
  box.write(path, damage(readFileSync(path, 'utf8')));
  receive('bo', range(1, 3));
  for (const other of ['README.md', '.git/config']) box.write(join(folder, other), 'No export.');
  expect(people()).toMatchObject([{ person: 'bo', inputTokens: 2000 }]);
  expect(skipped).toEqual([{ path, reason: expect.stringContaining(cause) }]);
});

test('it is an error when no export can be read', () => {
  const { box, folder, include } = lead();
  box.write(join(folder, 'ana.json'), '');
  expect(include).toThrow('ana.json');
});

test('an export in version 1 of the format still opens, and its key still names its request', () => {
  const { box, folder, people } = lead();
  const run = {
    host: 'claude-code',
    session: 'a1',
    model: 'm',
    sidechain: false,
    keys: 'QUVhJoTp5PBhYmNkZWZnaA==',
    gapMs: [NOON, 9],
    input: [1000, 7],
    nanoUsd: [0, 2e9],
  };
  const head = {
    format: 'spillway-usage',
    version: 1,
    name: 'ana',
    exportedAt: '2026-03-11T00:00:00Z',
    savedUsd: { a1: 0.5 },
  };
  box.write(join(folder, 'ana.json'), JSON.stringify({ ...head, runs: [run] }));
  expect(people([request(0, { costUsd: 1 })])).toMatchObject([
    { person: 'ana', inputTokens: 1007, totalCost: 3, savedUsd: 0.5 },
  ]);
});

test('a file that an editor has saved again reads the same', () => {
  const { box, receive } = lead();
  const path = receive('ana', range(0, 2));
  const before = readExport(path);
  box.write(path, `\ufeff${JSON.stringify(JSON.parse(readFileSync(path, 'utf8')), null, 2).replaceAll('\n', '\r\n')}`);
  expect(readExport(path)).toEqual(before);
});

test('another computer’s views of an export equal its owner’s, and it holds no private name unless asked', async () => {
  const [ana, lee] = [sandbox(), sandbox()];
  const row = { sessionId: 'secret-session', gitBranch: 'secret-branch' };
  const counts = { input: 3, output: 50, read: 70_001, write1h: 900, row };
  const rows = [0, 0.5, 6.4, 6.6, 30].map((hours, n) => reply(`secret${n}`, { ...counts, at: NOON + hours * HOUR }));
  writeTranscript(ana, rows, '-home-ana-secret/secret-session');
  const file = join(ana.root, 'ana.json');
  await jsonOf(ana, ['usage', 'export', file]);
  expect(readFileSync(file, 'utf8')).not.toMatch(/secret|home/);
  const options = ['--timezone', 'Asia/Kolkata', '--since', new Date(NOON + MINUTE).toISOString()];
  for (const view of ['daily', 'blocks']) {
    const asked = ['usage', view, ...options];
    const [own, included] = await Promise.all([jsonOf(ana, asked), jsonOf(lee, [...asked, '--include', file])]);
    const rounded = (data) =>
      JSON.stringify(data, (key, value) => (key === 'person' ? undefined : (value?.toFixed?.(8) ?? value)));
    expect(own[view]).toHaveLength(view === 'daily' ? 2 : 3);
    expect(rounded(included[view])).toBe(rounded(own[view]));
  }
  await jsonOf(ana, ['usage', 'export', file, '--with-projects']);
  const { branches } = await jsonOf(lee, ['usage', 'branch', '--include', file]);
  expect(branches).toMatchObject([{ branch: 'secret-branch', projectPath: '-home-ana-secret', outputTokens: 250 }]);
});

test('a saving reaches the team as `stats` gives it, and a name stays text in the table and on the page', async () => {
  const [ana, lee] = [sandbox(), sandbox()];
  const script = sessionScript()
    .prompt('Go')
    .call('c1', 'Bash', { command: 'make' }, '[spillway abcd1234: exit 0]')
    .work(3);
  const origin = {
    host: 'claude-code',
    session: 'session-a',
    transcript: ana.write(transcriptPath(ana, 'shop/session-a'), script.text()),
  };
  recordInLedger(ana.runtime(), origin, { op: 'spill', baseline: 50_000, returned: 9, artifact: 'abcd1234' });
  const file = join(ana.root, 'ana.json');
  await jsonOf(ana, ['usage', 'export', file, '--name', '<img src=x>\u001b[2J\u202e\nAna']);
  const [{ bill }, { totals }, table, { path }] = await Promise.all([
    jsonOf(ana, ['stats', '--verify']),
    jsonOf(lee, ['usage', 'person', '--include', file]),
    lee.cli(['usage', 'person', '--include', file]),
    jsonOf(lee, ['report', '--include', file]),
  ]);
  expect(totals.savedUsd).toBeGreaterThan(0.1);
  expect(totals.savedUsd).toBe(bill.saved_usd);
  expect(readFileSync(path, 'utf8').match(/(?<=<h2>)[^<]+/g)).toEqual(['Spend by person', 'Spend by day and cause']);
  expect(table.stdout).toContain('\n<img src=x>\ufffd Ana  ');
  expect(readFileSync(path, 'utf8')).toContain('<th scope="row">&#60;img src=x&#62;\ufffd Ana</th>');
});
