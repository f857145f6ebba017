import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { previewerFor } from '../../../src/analytics/replay/recorded-result.ts';
import { replayTranscripts } from '../../../src/analytics/replay/replay.ts';
import { toReport } from '../../../src/analytics/replay/report.ts';
import { reportScenarios, settingsInMode } from '../../../src/analytics/replay/scenarios.ts';
import { estimateTokens } from '../../../src/core/token-estimate.ts';
import { STUB_TOKENS } from '../../../src/cost/costs.ts';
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
  const input = {
    sources: paths.map((path) => ({ reader, path })),
    settings,
    prices,
    previewerFor: () => keepFirstLine,
  };
  return toReport(
    replayTranscripts(input, () => reportScenarios(settings, 367_000)),
    mode,
    367_000,
  );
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
    expect(report.saved_usd).toBeCloseTo(
      -((shown + STUB_TOKENS) * (WRITE + READ) + (20_100 + shown) * READ + 150 * OUTPUT),
      4,
    );
  });

  test('history that a resumed session copied is counted once', () => {
    expect(replay([built().work(2), built().work(6)])).toEqual(replay(built().work(6)));
  });
});

const extraRequest = (context) => context * READ + 150 * OUTPUT;
const HEAD = 0.6 * 20_000;

describe('sweeps', () => {
  const parts = Array.from({ length: 20 }, (_, at) => logOf(`part${at}`, 200));
  const FREED = parts.reduce((sum, text) => sum + tokensIn(text) - STUB_TOKENS, 0);

  /** Twenty large results, and as many small ones. */
  function readALot(script = sessionScript()) {
    for (const [at, text] of parts.entries())
      script.call(`r${at}`, 'Read', { file_path: `/part${at}.txt` }, text, { tokens: tokensIn(text) + 100 });
    return script.work(19).say();
  }
  const swept = (script, settings) => replay(script, { mode: 'sweep', ...settings });

  test('on a cold cache one saves the write and every later read, less the reading that leaves no trace', () => {
    const script = readALot().pause().work(8);
    const report = swept(script);
    const saved = ({ tokens, requests }) =>
      (FREED - tokens) * (WRITE + 7 * READ) - requests * extraRequest(script.context - FREED + tokens);
    expect(report).toMatchObject({ sweeps: 1, swept_items: 20, swept_fetch_back_pct: 0 });
    expect(report.saved_usd).toBeCloseTo(saved({ tokens: 5000, requests: 2 }), 3);
    expect(report.harsh.saved_usd).toBeCloseTo(saved({ tokens: 25_000, requests: 10 }), 3);
  });

  test('none is paid for by a session that has ended, or that only suggests them', () => {
    expect(swept(readALot().pause())).toMatchObject({ sweeps: 0, saved_usd: 0 });
    expect(replay(readALot().pause().work(8), { mode: 'suggest' })).toMatchObject({ sweeps: 0, saved_usd: 0 });
  });

  test('a swept read is fetched back when its file is edited, however much later', () => {
    const script = readALot().pause().work(40).call('e1', 'Edit', { file_path: '/part3.txt', old_string: 'a' }, 'ok');
    expect(swept(script).swept_fetch_back_pct).toBe(5);
  });

  test('none is credited with more than the context grew', () => {
    const script = sessionScript();
    for (const [at, text] of parts.entries()) script.call(`r${at}`, 'Read', {}, text, { tokens: 2000 });
    expect(swept(script.work(20).pause().work(1)).saved_usd).toBeLessThan(40_000 * WRITE);
  });

  const thinkingFor = (requests, model) =>
    Object.assign(sessionScript('session-a', model), { thinking: 2000 }).work(requests, 100);

  test('a warm one drops thinking, and writes all but 60% of the prefix again', () => {
    const report = swept(thinkingFor(87));
    const left = 20_000 + 86 * (tokensIn('\n{"command":"true"}') + 50) + 5000;
    expect(swept(thinkingFor(86)).sweeps).toBe(0);
    expect(report.sweeps).toBe(1);
    const recorded = 198_500 * READ + 2100 * WRITE;
    expect(report.saved_usd).toBeCloseTo(recorded - HEAD * READ - (left - HEAD) * WRITE - 2 * extraRequest(left), 2);
  });

  test('a model with no price is swept by its family’s, and a cheaper cache read saves less', () => {
    const report = (model) => swept(thinkingFor(150, model));
    expect(report('claude-opus-9')).toMatchObject({ sweeps: 1, unpriced_models: ['claude-opus-9'] });
    expect(report('claude-opus-5-6').bill_saved_pct).toBeLessThan(report('claude-opus-5').bill_saved_pct - 5);
  });

  test('a fork may not stake what its parent spent', () => {
    const fork = { text: () => thinkingFor(88).text().replaceAll('"sessionId":"session-a"', '"sessionId":"fork"') };
    expect(swept([thinkingFor(85), fork])).toMatchObject({ sessions: 2, sweeps: 0, worst_session_pct: 0 });
  });

  test('what today’s client would have saved by summarising is not ours', () => {
    const { bill_usd, saved_usd, todays_client: today } = swept(thinkingFor(300));
    expect(today.bill_usd).toBeLessThan(0.9 * bill_usd);
    expect(today.bill_usd - today.saved_usd).toBeCloseTo(bill_usd - saved_usd, 2);
  });
});

test('a recorded summary at the host’s limit is one that a swept session would have missed', () => {
  const saved = (grownFor, requests) => {
    const script = Object.assign(sessionScript(), { thinking: 1000 }).work(grownFor, 1000);
    Object.assign(script.compact(), { context: 40_000, thinking: 0 }).work(requests);
    const { saved_usd, todays_client } = replay(script, { mode: 'sweep', 'longSessions.keepRecent': 500 });
    return todays_client.saved_usd - saved_usd;
  };
  expect(saved(150, 10)).toBe(0);
  expect(saved(172, 10) - saved(172, 9)).toBeLessThan(-100_000 * READ);
});

describe('auto', () => {
  const grown = (requests) => replay(sessionScript().work(181, 1000).work(requests), { mode: 'auto' });

  test('a summary is charged in full, even when the session ends there', () => {
    const { levers } = grown(1);
    const cost = (reread, requests) => {
      const after = 32_000 + reread;
      const writing = HEAD * READ + (after - HEAD) * WRITE - (200_000 * READ + 1000 * WRITE);
      return 2 * 201_000 * READ + 12_000 * OUTPUT + writing + requests * extraRequest(after);
    };
    expect(levers.all).toMatchObject({ summaries: 1, sweeps: 0 });
    expect(levers.all.saved_usd).toBeCloseTo(-cost(40_000, 5), 3);
    expect(levers.pessimistic.saved_usd).toBeCloseTo(-cost(80_000, 20), 3);
    expect([levers.sweep.saved_usd, levers.summary.saved_usd]).toEqual([0, levers.all.saved_usd]);
  });

  test('a summary earns the smaller context in each later request', () => {
    expect(grown(51).saved_usd - grown(1).saved_usd).toBeCloseTo(50 * (201_000 - 72_000) * READ, 3);
  });
});

describe('the prompt cache', () => {
  const MINUTE = 60_000;
  const waited = (name) =>
    sessionScript()
      .work(100)
      .call('slow', name, {}, 'ok', { takesMs: 70 * MINUTE })
      .say();

  test('a ping bridges a long command, but not a wait for the user', () => {
    const report = replay(waited('Bash'), { mode: 'sweep' });
    expect(report.pings).toBe(1);
    expect(report.saved_usd_by_lever.pings).toBeCloseTo(0.9 * 20_000 * (WRITE - READ) - 20_100 * READ - 10 * OUTPUT, 4);
    expect(replay(waited('AskUserQuestion'), { mode: 'sweep' }).pings).toBe(0);
    expect(replay(waited('Bash'), { mode: 'spill' }).pings).toBe(0);
  });

  test('idle pings are paid for after the last reply too', () => {
    const report = replay(sessionScript().work(100).say(), { mode: 'sweep', 'promptCache.keepWarmWhileIdle': true });
    expect(report.saved_usd).toBeCloseTo(-(20_100 * READ + 10 * OUTPUT), 4);
  });

  const withSearch = (session, addedNames = ['WebFetch']) =>
    sessionScript(session).attach({ type: 'deferred_tools_delta', addedNames });
  const deferring = (scripts) => replay(scripts, { mode: 'sweep' }).saved_usd_by_lever.deferred_tools;
  const TEN_REQUESTS = WRITE + 9 * READ;

  test('tools are deferred only where the host can load them, and has not deferred them itself', () => {
    expect(deferring(withSearch('a').work(10))).toBeCloseTo(5110 * TEN_REQUESTS, 4);
    expect(deferring(withSearch('a', ['Workflow']).work(10))).toBeCloseTo(3130 * TEN_REQUESTS, 4);
    expect(deferring(sessionScript().work(10))).toBe(0);
  });

  test('a tool that an earlier session used stays', () => {
    const earlier = () => withSearch('earlier').call('w', 'Workflow', {}, 'ok').say();
    const later = withSearch('later').wait(MINUTE).prompt('Go').work(10);
    expect(deferring([later, earlier()]) - deferring(earlier())).toBeCloseTo(3130 * TEN_REQUESTS, 3);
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
    expect(text.stdout).toMatch(
      new RegExp(`${report.bill_saved_pct}% of that bill.*settings set longSessions.mode auto.*Assumptions:`, 's'),
    );
    expect(existsSync(box.home)).toBe(false);
  });
});
