import { join } from 'node:path';
import { expect, test } from 'vitest';
import { usageHistory } from '../../../src/analytics/usage/history.ts';
import { weekOf } from '../../../src/analytics/usage/periods.ts';
import { inProject } from '../../../src/analytics/usage/projects.ts';
import { projectName } from '../../../src/analytics/usage/request.ts';
import { totalsOf } from '../../../src/analytics/usage/totals.ts';
import { loadPrices } from '../../../src/cost/prices.ts';
import { sandbox } from '../../support/sandbox.js';
import { jsonOf, MINUTE, NOON, reply, transcriptPath, writeTranscript } from './transcripts.js';

const totals = (box) => totalsOf(usageHistory(box.runtime()).requests, loadPrices(box.home));
const outputs = (rows, field) => rows.map((row) => [row[field], row.outputTokens]);

function withUsage(usage, fields) {
  const row = reply('a', fields);
  Object.assign(row.message.usage, usage);
  return row;
}

test('weeks and months are named as ccusage names them, in the time zone given', async () => {
  const box = sandbox();
  const times = ['2026-02-27T12:00:00Z', '2026-02-28T23:30:00Z', '2026-03-02T12:00:00Z'];
  writeTranscript(
    box,
    times.map((time, at) => reply(time, { at: Date.parse(time), output: 2 ** at })),
  );
  const { weekly } = await jsonOf(box, ['usage', 'weekly', '--timezone', 'UTC']);
  expect(outputs(weekly, 'week')).toEqual([
    ['2026-02-22', 3],
    ['2026-03-01', 4],
  ]);
  const { monthly } = await jsonOf(box, ['usage', 'monthly', '--timezone', 'Europe/Paris']);
  expect(outputs(monthly, 'month')).toEqual([
    ['2026-02', 1],
    ['2026-03', 6],
  ]);
  expect(weekOf('2026-03-01', 'monday')).toBe('2026-02-23');
});

test('cost is told by branch, by type of subagent and by model, within one project', async () => {
  const box = sandbox();
  const on = (gitBranch, more) => ({ row: { gitBranch, ...more } });
  writeTranscript(box, [reply('a', { output: 1, ...on('main') }), reply('b', { output: 20, ...on('café') })]);
  const helper = reply('c', { output: 300, model: 'claude-haiku-4-5', ...on('café', { isSidechain: true }) });
  const path = transcriptPath(box, 'shop/session-1/subagents/agent-1');
  box.write(path.replace('.jsonl', '.meta.json'), '{"agentType":"Explore"}');
  box.write(path, JSON.stringify(helper));
  writeTranscript(box, [reply('d', { output: 4000 })], 'other/session-2');
  const { branches } = await jsonOf(box, ['usage', 'branch', '-p', 'shop']);
  expect(outputs(branches, 'branch')).toEqual([
    ['main', 1],
    ['café', 320],
  ]);
  const { stdout } = await box.cli(['usage', 'subagent', '-p', 'shop', '--breakdown']);
  expect(stdout).toMatch(/\(main\) +0 +21 .*\n {2}sonnet-4-6 .*\nExplore +0 +300 .*\n {2}haiku-4-5 /);
});

test('a project is named by its folder or by the end of its name, and never by a lookalike', () => {
  const box = sandbox();
  const names = [projectName(box.project), `${projectName(box.project)}-2`, '-home-me-my-shop', '-home-me-workshop'];
  const requests = names.map((project) => ({ project }));
  const chosen = (wanted) => inProject(requests, wanted, { cwd: box.project }).map(({ project }) => project);
  expect(['.', `${box.project}/`, 'shop', 'My Shop', '/home/me/workshop', 'hop'].map(chosen)).toEqual([
    [names[0]],
    [names[0]],
    [names[2]],
    [names[2]],
    [names[3]],
    [],
  ]);
});

test('an advisor is paid for at its own price, and the context is that of the last pass', () => {
  const box = sandbox();
  const pass = { type: 'message', cache_read_input_tokens: 50_000 };
  const advisor = { type: 'advisor_message', model: 'claude-opus-4-7', input_tokens: 50_000, output_tokens: 4000 };
  const path = writeTranscript(box, [withUsage({ iterations: [pass, advisor, pass] }, { read: 100_000 })]);
  for (const counted of [totals(box), totals(box)]) expect(counted.totalCost).toBeCloseTo(0.03 + 0.35, 10);
  expect(box.runtime().reader.contextSize(path)).toBe(50_000);
});

test('inference kept to the US costs a tenth more, also in a history that did not record it', () => {
  const box = sandbox();
  writeTranscript(box, [reply('a', { input: 100_000 })]);
  expect(totals(box).totalCost).toBeCloseTo(0.3, 10);
  writeTranscript(box, [withUsage({ inference_geo: 'us' }, { input: 100_000 })]);
  for (const counted of [totals(box), totals(box)]) expect(counted.totalCost).toBeCloseTo(0.33, 10);
});

test('a gateway’s one id counts for each request, in one session or several, and not for a copy', () => {
  const box = sandbox();
  const relayed = (input, minute) =>
    reply('relay', { input, at: NOON + minute * MINUTE, row: { requestId: undefined } });
  writeTranscript(box, [relayed(1, 0), relayed(1, 0), relayed(20, 1)], join('shop', 'one'));
  writeTranscript(box, [relayed(20, 1), relayed(300, 2)], join('shop', 'resumed'));
  writeTranscript(box, [relayed(1, 3)], join('shop', 'two'));
  for (const counted of [totals(box), totals(box)]) expect(counted.inputTokens).toBe(322);
});
