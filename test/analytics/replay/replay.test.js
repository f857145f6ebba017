import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { previewerFor } from '../../../src/analytics/replay/recorded-result.ts';
import { replayTranscripts } from '../../../src/analytics/replay/replay.ts';
import { toReport } from '../../../src/analytics/replay/report.ts';
import { reportScenarios, settingsInMode } from '../../../src/analytics/replay/scenarios.ts';
import { estimateTokens } from '../../../src/core/token-estimate.ts';
import { loadPrices } from '../../../src/cost/prices.ts';
import { toToolCall } from '../../../src/hosts/claude-code/tool-calls.ts';
import { reader } from '../../../src/hosts/claude-code/transcript.ts';
import { sandbox } from '../../support/sandbox.js';
import { OUTPUT, READ, SCALE, sessionScript, WRITE } from '../savings/session-script.js';

const tokensIn = (text) => Math.round(estimateTokens(text) * SCALE);
const logOf = (name, lines) =>
  Array.from({ length: lines }, (_, at) => `compiled ${name}_unit${at}.go in time`).join('\n');
const LOG = `${logOf('shop', 600)}\nthe quick brown fox jumps over the lazy dog`;
const FIRST_LINE = LOG.split('\n')[0];
const HIDDEN = tokensIn(LOG) - tokensIn(FIRST_LINE);
const keepFirstLine = (_call, { text }) => (text === LOG ? { text: FIRST_LINE, rule: 'first' } : undefined);
const built = (script = sessionScript()) =>
  script.call('c1', 'Bash', { command: 'make' }, LOG, { tokens: tokensIn(LOG) });

function replay(scripts, { mode = 'spill', ...overrides } = {}) {
  const box = sandbox();
  const paths = [scripts].flat().map((script, at) => box.write(join(box.root, `${at}.jsonl`), script.text()));
  const prices = loadPrices(box.home);
  const settings = settingsInMode(box.runtime(overrides).settings, mode);
  const input = { reader, paths, settings, prices, preview: keepFirstLine };
  return toReport(replayTranscripts(input, reportScenarios(settings, 367_000)), mode, 367_000);
}

describe('shortening', () => {
  test('is priced by the cache tier of each request that carried the result', () => {
    const report = replay(built().work(4).pause().work(1).compact().work(5));
    expect(report).toMatchObject({ shortened: 1, fetch_back_pct: 0, saved_tokens: HIDDEN });
    expect(report.saved_usd).toBeCloseTo(HIDDEN * (2 * WRITE + 3 * READ), 4);
    expect(report.bill_saved_pct).toBeCloseTo((100 * report.saved_usd) / report.bill_usd, 1);
  });

  test.each([
    ['a hidden file name', { file_path: '/src/shop_unit300.go' }, 100],
    ['a hidden identifier', { pattern: 'shop_unit77' }, 100],
    ['a hidden line', { old_string: 'a\n  the quick brown fox jumps over the lazy dog' }, 100],
    ['a name that the preview shows', { file_path: '/src/shop_unit0.go' }, 0],
    ['a name that the user gave', { file_path: '/src/shop_unit5.go' }, 0],
    ['a plain word', { pattern: 'quick' }, 0],
  ])('a next call that uses %s: %j gives %i% fetched back', (_what, input, percent) => {
    const script = built(sessionScript().prompt('Look at shop_unit5.go')).call('c2', 'Grep', input, 'ok').say();
    expect(replay(script).fetch_back_pct).toBe(percent);
  });

  test('a call much later counts too', () => {
    expect(replay(built().work(5).call('c2', 'Grep', { pattern: 'shop_unit77' }, 'ok'))).toMatchObject({
      fetch_back_pct: 100,
      any_later_call: { fetch_back_pct: 100 },
    });
  });

  test('a fetch-back costs the whole result and a request, once, so the saving is negative', () => {
    const report = replay(built().call('c2', 'Grep', { pattern: 'shop_unit77 shop_unit78' }, 'ok').say());
    const shown = tokensIn(FIRST_LINE);
    expect(report).toMatchObject({ fetch_backs: 1, saved_tokens: -shown });
    expect(report.saved_usd).toBeCloseTo(-((shown + 60) * (WRITE + READ) + (20_100 + shown) * READ + 150 * OUTPUT), 4);
  });

  test('history that a resumed session copied is counted once', () => {
    expect(replay([built().work(2), built().work(6)])).toEqual(replay(built().work(6)));
  });
});

describe('the real pipeline', () => {
  const preview = (name, input, result) =>
    previewerFor(sandbox().runtime(), reader)(toToolCall('c1', name, input), {
      callId: 'c1',
      isError: false,
      ...result,
    });

  test('gives a failed command its status', () => {
    const { text } = preview('Bash', { command: 'make' }, { text: `Exit code 2\n${LOG}`, isError: true });
    expect(text).toMatch(/^\[spillway \w+: exit 2, \d+ of 601 lines/);
  });

  test.each([
    ['a source file', 'Read', { file_path: '/shop.go' }, LOG.replace(/^/gm, '     1→')],
    ['a subagent’s report', 'Agent', {}, LOG],
    ['a fetch-back', 'Bash', { command: 'spillway show abcd1234' }, LOG],
    ['what the host had saved to a file', 'Bash', { command: 'make' }, `<persisted-output>\n${LOG}`],
  ])('leaves %s alone', (_what, name, input, text) => {
    expect(preview(name, input, { text })?.text).toBeUndefined();
  });

  test('runs from the command line, counts what it could not read, and stores nothing', async () => {
    const box = sandbox();
    expect((await box.cli(['replay'])).stdout).toContain('No Claude Code session was found');
    const folder = join(box.env.CLAUDE_CONFIG_DIR, 'projects/my café');
    box.write(
      join(folder, 'a.jsonl'),
      `\ufeff${built().work(9).text().replaceAll('\n', '\r\n')}{"type":"odd"}\n{"torn`,
    );
    symlinkSync(join(folder, 'gone'), join(folder, 'b.jsonl'));
    const [json, text] = await Promise.all([
      box.cli(['replay', '--json']),
      box.cli(['replay', folder, '--mode', 'auto']),
    ]);
    const report = JSON.parse(json.stdout);
    expect(report).toMatchObject({
      requests: 10,
      shortened: 1,
      fetch_back_pct: 0,
      skipped_lines: 1,
      unreadable_files: 1,
    });
    expect(report.result_tokens_saved_pct).toBeGreaterThan(50);
    expect(text.stdout).toMatch(new RegExp(`${report.bill_saved_pct}% of that bill.*pessimistic.*Assumptions:`, 's'));
    expect(existsSync(box.home)).toBe(false);
  });
});
