import { existsSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { newSight } from '../../../src/analytics/replay/fetch-backs.ts';
import { previewerFor } from '../../../src/analytics/replay/recorded-result.ts';
import { runReplay } from '../../../src/analytics/replay/report.ts';
import { openRuntime } from '../../../src/config/runtime.ts';
import { estimateResultTokens } from '../../../src/core/token-estimate.ts';
import { STUB_TOKENS } from '../../../src/cost/costs.ts';
import { toToolCall } from '../../../src/hosts/claude-code/tool-calls.ts';
import { reader } from '../../../src/hosts/claude-code/transcript.ts';
import { recordInLedger } from '../../../src/store/ledger.ts';
import { sandbox } from '../../support/sandbox.js';
import { MODEL, OUTPUT, READ, SCALE, START, sessionScript, WRITE } from '../savings/session-script.js';

const tokensIn = (text) => Math.round(estimateResultTokens(text) * SCALE);
const logOf = (name, lines) =>
  Array.from({ length: lines }, (_, at) => `compiled ${name}_unit${at}.go in time`).join('\n');
const LOG = logOf('shop', 600);
const RUNTIME = openRuntime(tmpdir(), { HOME: '/nowhere' });
const SHOWN = tokensIn(
  previewerFor(RUNTIME, reader)(toToolCall('c1', 'Bash', { command: 'make' }), { text: LOG }).text,
);
const HIDDEN = tokensIn(LOG) - SHOWN;
const [MINUTE, DAY] = [60_000, 86_400_000];
const HEAD = 0.6 * 20_000;
const extraRequest = (context) => context * READ + 150 * OUTPUT;
const built = (script = sessionScript()) =>
  script.call('c1', 'Bash', { command: 'make' }, LOG, { tokens: tokensIn(LOG) });

/** `client` is Claude Code's settings file, and `as` the reader of a host with other abilities. */
function replay(scripts, { mode = 'sweep', pricedMs, client, as = reader, now = START, ...settings } = {}) {
  const box = sandbox();
  if (client) box.write(join(box.env.CLAUDE_CONFIG_DIR, 'settings.json'), JSON.stringify(client));
  const sources = [scripts]
    .flat()
    .map((script, at) => ({ reader: as, path: box.write(join(box.root, `${at}.jsonl`), script.text()) }));
  return runReplay({ ...box.runtime(settings), now: () => now }, { sources }, { mode, pricedMs });
}

describe('shortening', () => {
  test('is priced by the cache tier of each request that carried the result', () => {
    const report = replay(built().work(4).pause().work(1).compact().work(5), { mode: 'spill' });
    expect(report).toMatchObject({ shortened: 1, fetch_back_pct: 0, saved_tokens: HIDDEN });
    // The summary reads the context once more.
    expect(report.saved_usd).toBeCloseTo(HIDDEN * (2 * WRITE + 4 * READ), 4);
    expect(report.bill_saved_pct).toBeCloseTo((100 * report.saved_usd) / report.bill_usd, 1);
  });

  test.each([
    ['a hidden file name', { file_path: '/src/shop_unit300.go' }, 100],
    ['a hidden identifier', { pattern: 'shop_unit277' }, 100],
    ['a name that the preview shows', { file_path: '/src/shop_unit599.go' }, 0],
    ['a name that the user gave', { file_path: '/src/shop_unit305.go' }, 0],
    ['a plain word', { pattern: 'compiled' }, 0],
  ])('a later call that uses %s: %j gives %i% fetched back', (_what, input, percent) => {
    const script = built(sessionScript().prompt('Look at shop_unit305.go')).work(5).call('c2', 'Grep', input, 'ok');
    expect(replay(script.say()).fetch_back_pct).toBe(percent);
  });

  test('so does one that uses a hidden line of plain words', () => {
    const [sight, line] = [newSight(), 'the quick brown fox jumps over the lazy dog'];
    sight.hide(`first\n${line}`, 'log');
    expect(sight.fetchFor({ text: '', calls: [{ input: { old_string: `a\n  ${line}` } }] })).toEqual(['log']);
  });

  test('a fetch-back costs the whole result and a request, once, so the saving is negative', () => {
    const report = replay(built().call('c2', 'Grep', { pattern: 'shop_unit277 shop_unit278' }, 'ok').say());
    expect(report).toMatchObject({ fetch_backs: 1, saved_tokens: -SHOWN });
    expect(report.saved_usd).toBeCloseTo(-((SHOWN + STUB_TOKENS) * (WRITE + READ) + extraRequest(20_100 + SHOWN)), 4);
  });
});

/** It reaches 200,000 tokens at its last request. */
const long = (script = sessionScript()) => script.work(180, 1000).say();
/** What a summary of a warm context costs, with writing the new one, beyond the reply that comes next. */
const summary = (context, after, requests = 5) =>
  context * READ + 12_000 * OUTPUT + requests * extraRequest(after) + HEAD * READ + (after - HEAD) * WRITE;

describe('today’s client', () => {
  const billOf = (script, client) => replay(script, { client }).bill_usd;
  const NEVER = { autoCompactEnabled: false };

  test('bills a short session as it was recorded', () => {
    expect(billOf(sessionScript().work(10))).toBeCloseTo(20_000 * (WRITE + 9 * READ) + 1000 * OUTPUT, 4);
  });

  test('summarises at 367,000 tokens, and that saving is not ours', () => {
    const grown = (requests) => sessionScript().work(347, 1000).work(requests);
    expect(billOf(grown(51)) - billOf(grown(1))).toBeCloseTo(50 * (51_000 * READ + 100 * OUTPUT), 3);
    expect(billOf(grown(51), NEVER) - billOf(grown(1), NEVER)).toBeCloseTo(50 * (367_000 * READ + 100 * OUTPUT), 3);
    expect(replay(grown(51)).saved_usd).toBeCloseTo(-3000 * (WRITE + 50 * READ), 3);
  });

  test('summarises a large context while the user is away, unless told not to', () => {
    const back = (script) => script.pause().say();
    const returning = (client, script = long) => billOf(back(script()), client) - billOf(script(), client);
    expect(returning()).toBeCloseTo(summary(200_000, 51_000) + HEAD * (WRITE - READ) + 100 * OUTPUT, 3);
    expect(returning({ idleCompaction: false })).toBeCloseTo(200_000 * WRITE + 100 * OUTPUT, 3);
    expect(returning({}, () => long(sessionScript('a', MODEL, '5m')))).toBeCloseTo(125_000 * WRITE + 100 * OUTPUT, 3);
  });

  test.each([{ autoCompactWindow: 233_000 }, { env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '233000' } }])(
    'keeps to the user’s window, which outranks auto: %j',
    (client) => {
      const script = long().work(60);
      const [usual, chosen] = [replay(script), replay(script, { client, mode: 'auto' })];
      expect(chosen.bill_usd).toBeCloseTo(usual.bill_usd - usual.client_setting.saved_usd, 3);
      expect(chosen).toMatchObject({
        summaries: 0,
        assumptions: expect.arrayContaining([expect.stringMatching(/200k.*as you/)]),
      });
      expect([chosen.auto, chosen.client_setting]).toEqual([undefined, undefined]);
    },
  );

  test('a larger window that the user chose outranks auto too', () => {
    expect(replay(long().work(9), { client: { autoCompactWindow: 500_000 }, mode: 'auto' }).summaries).toBe(0);
  });

  test('a recorded summary at the threshold is one that auto would have escaped', () => {
    const later = (grownFor, requests) => {
      const script = sessionScript().work(grownFor, 1000);
      return replay(Object.assign(script.compact(), { context: 40_000 }).work(requests), { mode: 'auto' }).saved_usd;
    };
    expect(later(250, 10) - later(250, 9)).toBeCloseTo(-3000 * READ, 3);
    expect(later(310, 10) - later(310, 9)).toBeCloseTo(-3000 * READ, 3);
    expect(later(335, 10) - later(335, 9)).not.toBeCloseTo(-3000 * READ, 3);
  });
});

describe('auto', () => {
  const grown = (requests) => replay(long().work(requests), { mode: 'auto' });

  test('a summary is charged in full, even when the session ends there', () => {
    const report = grown(0);
    const without = 199_000 * READ + 1000 * WRITE;
    expect(report.summaries).toBe(1);
    expect(report.saved_usd).toBeCloseTo(without - summary(200_000, 51_000) - 3000 * WRITE, 3);
    expect(report.saved_usd_by_lever.notes).toBeCloseTo(-3000 * WRITE, 4);
    expect(report.harsh.saved_usd).toBeCloseTo(without - summary(200_000, 70_000, 10) - 3000 * WRITE, 3);
    expect(report.worst_session).toMatchObject({ session: 'session-a', saved_usd: report.saved_usd });
  });

  test('it earns the smaller context in each later request, and the default mode shows it beside its own figure', () => {
    expect(grown(50).saved_usd - grown(0).saved_usd).toBeCloseTo(50 * (200_000 - 54_000) * READ, 3);
    expect(replay(long().work(50))).toMatchObject({ saved_usd: 0, auto: { saved_usd: grown(50).saved_usd } });
  });

  test('forks that share a history are one session, in whatever order they are read', () => {
    const fork = (name, requests) => ({
      text: () => long().work(requests).text().replaceAll('"sessionId":"session-a"', `"sessionId":"${name}"`),
    });
    const forks = [fork('early', 0), fork('longest', 60), fork('middle', 2)];
    const figures = (scripts) => {
      const { worst_session, auto, harsh, client_setting, ...rest } = replay(scripts, { mode: 'auto' });
      return rest;
    };
    expect(figures(forks)).toEqual(figures(forks[1]));
    expect(figures(forks.toReversed())).toMatchObject({ sessions: 1, worst_session_pct: grown(60).worst_session_pct });
    const astray = {
      text: () =>
        fork('astray', 0).text() + Object.assign(sessionScript('astray'), { context: 200_000 }).work(1).text(),
    };
    expect(replay([astray, forks[1]], { mode: 'auto' }).sessions).toBe(1);
  });
});

describe('sweeps, on a host that has them', () => {
  const as = { ...reader, levers: undefined, canSweep: true };
  const parts = Array.from({ length: 20 }, (_, at) => logOf(`part${at}`, 150));
  const FREED = parts.reduce((sum, text) => sum + tokensIn(text) - STUB_TOKENS, 0);

  /** Twenty large results, and as many small ones. */
  function readALot(script = sessionScript()) {
    for (const [at, text] of parts.entries())
      script.call(`r${at}`, 'Read', { file_path: `/part${at}.txt` }, text, { tokens: tokensIn(text) + 200 });
    return script.work(19).say();
  }

  test('on a cold cache one saves the write and every later read, less what is read again', () => {
    const script = readALot().pause().work(8);
    const report = replay(script, { as });
    const saved = (tokens, requests) =>
      (FREED - tokens) * (WRITE + 7 * READ) - requests * extraRequest(script.context - FREED + tokens);
    expect(report.sweeps).toBe(1);
    expect(report.saved_usd).toBeCloseTo(saved(12_000, 2), 3);
    expect(report.harsh.saved_usd).toBeCloseTo(saved(24_000, 4), 3);
  });

  test('there is none on Claude Code, in mid-turn, on an unknown route, or where they are only suggested', () => {
    const slow = readALot().call('slow', 'Bash', {}, 'ok', { takesMs: DAY }).work(8);
    const reports = [
      replay(readALot().pause().work(8)),
      replay(slow, { as }),
      replay(readALot(sessionScript('a', 'kimi-k3')).pause().work(8), { as }),
      replay(readALot().pause().work(8), { as, mode: 'suggest' }),
    ];
    expect(reports.map(({ sweeps }) => sweeps)).toEqual([0, 0, 0, 0]);
  });
});

describe('the prompt cache', () => {
  const waited = (name) =>
    sessionScript()
      .work(100)
      .call('slow', name, {}, 'ok', { takesMs: 70 * MINUTE })
      .say();

  test('a ping bridges a long command, but not a wait for the user', () => {
    const report = replay(waited('Bash'));
    expect(report.pings).toBe(1);
    expect(report.saved_usd_by_lever.pings).toBeCloseTo(0.9 * 20_000 * (WRITE - READ) - 20_100 * READ - 10 * OUTPUT, 4);
    expect(replay(waited('AskUserQuestion')).pings).toBe(0);
    expect(replay(waited('Bash'), { mode: 'spill' }).pings).toBe(0);
  });

  test('idle pings are paid for after the last reply too', () => {
    const report = replay(sessionScript().work(100).say(), { 'promptCache.keepWarmWhileIdle': true });
    expect(report.saved_usd).toBeCloseTo(-(20_100 * READ + 10 * OUTPUT), 4);
  });

  const SHORT_WRITE = 0.625 * WRITE;
  function withBreaks(count, tier) {
    const script = sessionScript('a', MODEL, tier).say();
    for (let done = 0; done < count; done++)
      script[tier === '5m' ? 'pause' : 'wait'](10 * MINUTE)
        .prompt('Go')
        .say();
    return script;
  }

  test('the third expiry moves a session to the hour, unless the user chose its lifetime', () => {
    const saved = (count, client) => replay(withBreaks(count, '5m'), { client }).saved_usd_by_lever.cache_lifetime;
    expect(saved(2)).toBe(0);
    expect(saved(3)).toBeCloseTo(-20_000 * (WRITE - SHORT_WRITE), 4);
    expect(saved(4) - saved(3)).toBeCloseTo(20_000 * SHORT_WRITE - 18_000 * READ - 2000 * WRITE, 3);
    expect(saved(4, { promptCacheTtl: '5m' })).toBe(0);
  });

  test('sessions can be priced on the 5-minute cache, or on the one that the user has since chosen', () => {
    const bill = 20_000 * SHORT_WRITE + 2 * (HEAD * READ + 8000 * SHORT_WRITE) + 300 * OUTPUT;
    expect(replay(withBreaks(2, '1h'), { pricedMs: 5 * MINUTE }).bill_usd).toBeCloseTo(bill, 4);
    expect(replay(withBreaks(2, '1h'), { client: { promptCacheTtl: '5m' } }).bill_usd).toBeCloseTo(bill, 4);
  });

  const withSearch = (session, addedNames = ['WebFetch']) =>
    sessionScript(session).attach({ type: 'deferred_tools_delta', addedNames });
  const deferring = (scripts) => replay(scripts).saved_usd_by_lever.deferred_tools;
  const TEN_REQUESTS = WRITE + 9 * READ;

  test('tools are deferred only where the host can load them, and has not deferred them itself', () => {
    expect(deferring(withSearch('a').work(10))).toBeCloseTo(4830 * TEN_REQUESTS, 4);
    expect(deferring(withSearch('a', ['Workflow']).work(10))).toBeCloseTo(2920 * TEN_REQUESTS, 4);
    expect(deferring(sessionScript().work(10))).toBe(0);
  });

  test('loading a tool costs a request, and a tool that an earlier session used stays', () => {
    const earlier = () => withSearch('earlier').call('w', 'Workflow', {}, 'ok').say();
    const later = withSearch('later').wait(MINUTE).prompt('Go').work(10);
    expect(deferring(earlier())).toBeCloseTo(2920 * (WRITE + READ) - extraRequest(20_100 - 4830), 3);
    expect(deferring([later, earlier()]) - deferring(earlier())).toBeCloseTo(2920 * TEN_REQUESTS, 3);
  });

  test('a listing is brief once it is two weeks old, if no session has used it', () => {
    const rest = 'More words. '.repeat(150);
    const listed = (session) =>
      sessionScript(session).attach({ type: 'skill_listing', content: `- ship: Ships it. ${rest}`, names: ['ship'] });
    const saved = (scripts, days) => replay(scripts, { now: START + days * DAY }).saved_usd_by_lever.brief_listings;
    expect(saved(listed('a').work(10), 15)).toBeCloseTo(0.85 * (rest.length / 4.5) * SCALE * TEN_REQUESTS, 3);
    expect(saved(listed('a').work(10), 13)).toBe(0);
    expect(saved([listed('a').work(10), listed('b').call('s', 'Skill', { skill: 'ship' }, 'ok')], 15)).toBe(0);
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
    expect(text).toMatch(/^\[spillway \w+: exit 2, \d+ of 600 lines/);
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
      new RegExp(
        `^Spillway would have saved .* ${report.bill_saved_pct}%, against today’s client.*The client alone.*worst session.*a\\.jsonl.*settings set longSessions.mode auto.*Assumptions:`,
        's',
      ),
    );
    expect(existsSync(box.home)).toBe(false);
    recordInLedger(
      box.runtime(),
      { host: 'claude-code', session: 'session-a' },
      { op: 'defer', baseline: 9, returned: 0 },
    );
    expect((await box.cli(['replay'])).stdout).toContain('Spillway already ran in 1 of them');
  });
});
