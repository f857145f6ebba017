import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { html } from '../../../src/analytics/report/html.ts';
import { sandbox } from '../../support/sandbox.js';
import { call, jsonOf, reply, result, writeTranscript } from '../usage/transcripts.js';
import { writeSampleMonth } from './sample-month.js';

async function pageOf(box, flags = []) {
  const page = readFileSync((await jsonOf(box, ['report', ...flags])).path, 'utf8');
  // The scratch folder's random name may itself spell NaN.
  expect(page.replaceAll(box.root, '')).not.toMatch(/NaN|Infinity|undefined|\[object|<script|href=|src=|url\(/);
  return page;
}

test('values are escaped in text and attributes, and nested templates are not escaped twice', () => {
  expect(html`<p title="${'"\''}">${[html`<b>${'<&>'}</b>`, false]}</p>`.markup).toBe(
    '<p title="&#34;&#39;"><b>&#60;&#38;&#62;</b></p>',
  );
});

test("the page has the three charts and usage's total, and goes to a private file in the home", async () => {
  const box = sandbox();
  writeSampleMonth(box, 3);
  const page = await pageOf(box);
  const { totals } = await jsonOf(box, ['usage', 'daily']);
  expect(page).toContain(`<dd>$${totals.totalCost.toFixed(2)}</dd>`);
  expect(page.match(/role="img"/g)).toHaveLength(2);
  expect(page).toContain('<th scope="row">vitest</th><td>3</td><td>0</td><td>20,640</td>');
  expect(statSync(join(box.home, 'report.html')).mode & 0o777).toBe(0o600);
});

test('with nothing to show, the page says what to do', async () => {
  expect(await pageOf(sandbox(), ['--out', 'my reports/été.html'])).toContain('set CLAUDE_CONFIG_DIR');
});

test('a model with no price is flagged on the page', async () => {
  const box = sandbox();
  writeTranscript(box, [reply('a', { model: 'mystery', input: 5 })]);
  expect(await pageOf(box)).toContain('no known price: mystery');
});

test('secrets in commands are masked', async () => {
  const box = sandbox();
  const content = [call('t', 'Bash', { command: `deploy --token ghp_${'a1B2'.repeat(9)}` })];
  writeTranscript(box, [reply('a', { input: 100, content }), result('t', 'done'), reply('b', { input: 200 })]);
  expect(await pageOf(box)).toContain('deploy --token');
  expect(box.storedText()).not.toContain('a1B2a1B2');
});

test('a folder is refused as the place to write', async () => {
  expect(await sandbox().cli(['report', '--out', '.'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('not a regular file'),
  });
});
