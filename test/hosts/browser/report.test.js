import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { recordInLedger } from '../../../src/store/ledger.ts';
import { writeSampleMonth } from '../../analytics/report/sample-month.js';
import { call, jsonOf, reply, result, writeTranscript } from '../../analytics/usage/transcripts.js';
import { sandbox } from '../../support/sandbox.js';

const HOSTILE = '"\'></title></svg></table><script>alert(1)</script><img src=x onerror=alert(2)>';

let browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
});
afterAll(() => browser?.close());

/** Opens the report, and lists whatever it loads, logs or pops up. */
async function openReport(box, { colorScheme = 'light', width = 1080 } = {}) {
  const url = pathToFileURL((await jsonOf(box, ['report', '--timezone', 'UTC'])).path).href;
  const page = await browser.newPage({ colorScheme, viewport: { width, height: 1326 }, offline: true });
  const effects = [];
  page.on('request', (request) => request.url() !== url && effects.push(request.url()));
  page.on('console', (message) => effects.push(message.text()));
  page.on('dialog', (dialog) => effects.push(dialog.message()) && dialog.dismiss());
  await page.goto(url);
  return { page, effects };
}

function luminance(colour) {
  const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = colour.match(/\d+/g).map((channel) => linear(channel / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

test.each(['light', 'dark'])(
  'in %s, text and charts stand out, are labelled, and load nothing',
  async (colorScheme) => {
    const box = sandbox();
    writeSampleMonth(box);
    const { page, effects } = await openReport(box, { colorScheme });
    const stylesOf = (selector, name) =>
      page.locator(selector).evaluateAll((nodes, name) => nodes.map((node) => getComputedStyle(node)[name]), name);
    const card = luminance((await stylesOf('section', 'backgroundColor'))[0]);
    const weakest = async (selector, name) => {
      const ratios = (await stylesOf(selector, name)).map((colour) => (luminance(colour) + 0.05) / (card + 0.05));
      expect(ratios).not.toEqual([]);
      return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
    };
    expect(card > 0.5).toBe(colorScheme === 'light');
    expect(await weakest('p, th, td, li', 'color')).toBeGreaterThan(4.5);
    expect(await weakest('text', 'fill')).toBeGreaterThan(4.5);
    expect(await weakest('rect, polyline', 'color')).toBeGreaterThan(3);
    expect(await page.getByRole('img', { name: /A table follows/ }).count()).toBe(2);
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/report-${colorScheme}.png` });
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    expect(await page.getByRole('rowheader', { name: '2026-03-10' }).isVisible()).toBe(true);
    expect(effects).toEqual([]);
  },
);

test('hostile commands, tools, models, sessions and rules stay text, and fit a phone', async () => {
  const box = sandbox();
  const content = [call('t1', 'Bash', { command: HOSTILE }), call('t2', HOSTILE, { url: 'w'.repeat(5000) })];
  const row = { sessionId: HOSTILE };
  const rows = [reply('a', { input: 100, content, row }), result('t1', 'one'), result('t2', 'two')];
  writeTranscript(
    box,
    [...rows, reply('b', { input: 900, row }), reply('c', { model: HOSTILE, input: 1, row })],
    '<img src=x>/one',
  );
  recordInLedger(
    box.runtime(),
    { host: 'claude-code', session: 'one' },
    { op: 'spill', rule: HOSTILE, baseline: 9, returned: 1 },
  );
  const { page, effects } = await openReport(box, { width: 390 });
  expect(await page.getByRole('rowheader', { name: `Bash ${HOSTILE}` }).isVisible()).toBe(true);
  expect(await page.locator('script, img, [onerror]').count()).toBe(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  expect(effects).toEqual([]);
});
