import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { caveats } from '../../../src/analytics/savings/describe.ts';
import { rebuildRollup } from '../../../src/analytics/savings/rollup.ts';
import { QUICK_AUDIT_BYTES, summariseSavings } from '../../../src/analytics/savings/summary.ts';
import { GROUPINGS } from '../../../src/analytics/savings/tally.ts';
import { estimateTokens } from '../../../src/core/token-estimate.ts';
import {
  recordBriefListing,
  recordDeferral,
  recordFork,
  recordLongerLifetime,
  recordPing,
  recordSummary,
  recordSweep,
} from '../../../src/cost/record-levers.ts';
import { reader } from '../../../src/hosts/claude-code/transcript.ts';
import { recordInLedger } from '../../../src/store/ledger.ts';
import { sandbox } from '../../support/sandbox.js';
import { MODEL, OUTPUT, READ, SCALE, START, sessionScript, WRITE } from './session-script.js';

const QUICK_AUDIT = { maxBytes: QUICK_AUDIT_BYTES, readers: [reader] };
const HOUR = 3_600_000;
const SPILL = { op: 'spill', callId: 'c1', artifact: 'abcd1234', rule: 'tests', baseline: 1100, returned: 100 };
const PREVIEW = '[spillway abcd1234: 3 of 400 lines]';

function setUp(settings) {
  const box = sandbox();
  const runtime = box.runtime(settings);
  const record = (entry, { at = START, ...origin } = {}) =>
    recordInLedger(
      { ...runtime, now: () => at },
      { host: 'claude-code', session: 'session-a', cwd: box.project, ...origin },
      entry,
    );
  const save = (script, name = 'session-a') => box.write(join(box.root, 'logs', `${name}.jsonl`), script.text());
  return {
    box,
    runtime,
    record,
    save,
    audited: (query) => summariseSavings(runtime, { audit: QUICK_AUDIT, ...query }),
  };
}

describe('the ledger’s sums', () => {
  test('subtract injections and fetch-backs, and go negative', () => {
    const { runtime, record } = setUp();
    record(SPILL);
    record({ op: 'fetch-back', baseline: 0, returned: 1150 });
    record({ op: 'memory', baseline: 0, returned: 50 });
    record({ op: 'rewrite', baseline: 0, returned: 0 });
    expect(summariseSavings(runtime)).toMatchObject({
      baseline_tokens: 1100,
      returned_tokens: 1300,
      saved_tokens: -200,
      shortened: 1,
      fetch_backs: 1,
    });
  });

  test('are in the tokens of the model in use', () => {
    const { runtime, record } = setUp();
    record(SPILL, { model: MODEL });
    expect(summariseSavings(runtime).saved_tokens).toBe(1620);
  });

  test('add up to the same total in every grouping, for any selection', () => {
    const row = fc.record({
      op: fc.constantFrom('spill', 'recall', 'rerun'),
      rule: fc.constantFrom(undefined, 'tests', '__proto__'),
      baseline: fc.nat(5000),
      returned: fc.nat(5000),
      session: fc.constantFrom('one', 'constructor'),
      at: fc.nat(72).map((hours) => START + hours * HOUR),
    });
    const query = fc.record({
      since: fc.constantFrom(undefined, START + 30 * HOUR),
      session: fc.constantFrom(undefined, 'one'),
    });
    const addsUp = fc.property(fc.array(row, { maxLength: 30 }), query, (rows, { since, session }) => {
      const { runtime, record } = setUp();
      for (const { at, session, ...entry } of rows) record(entry, { at, session, model: MODEL });
      const expected = rows
        .filter((each) => each.at >= (since ?? 0) && each.session === (session ?? each.session))
        .reduce((sum, each) => sum + Math.round(each.baseline * SCALE) - Math.round(each.returned * SCALE), 0);
      for (const by of GROUPINGS) {
        const { saved_tokens, groups } = summariseSavings(runtime, { since, session, by });
        expect([saved_tokens, groups.reduce((sum, group) => sum + group.saved_tokens, 0)]).toEqual([
          expected,
          expected,
        ]);
      }
    });
    fc.assert(addsUp, { seed: 4, numRuns: 20 });
  });
});

describe('stats.json', () => {
  test('takes in new rows, counts torn ones, and forgets a deleted day', () => {
    const { box, runtime, record } = setUp();
    record(SPILL);
    record(SPILL, { at: START + 24 * HOUR });
    expect(summariseSavings(runtime).saved_tokens).toBe(2000);
    appendFileSync(join(box.home, 'ledger/2026-03-02.jsonl'), '\n{"version":1,"at"');
    record(SPILL);
    expect(summariseSavings(runtime)).toMatchObject({ saved_tokens: 3000, skipped_lines: 1 });
    rmSync(join(box.home, 'ledger/2026-03-02.jsonl'));
    expect(summariseSavings(runtime).saved_tokens).toBe(1000);
  });

  test('is derived again when it is damaged', () => {
    const { box, runtime, record } = setUp();
    record(SPILL);
    rebuildRollup(runtime);
    const path = join(box.home, 'stats.json');
    const whole = readFileSync(path, 'utf8');
    box.write(path, whole.replace('1100', '"many"'));
    expect(summariseSavings(runtime).saved_tokens).toBe(1000);
    expect(readFileSync(path, 'utf8')).toBe(whole);
  });

  test('is not needed: a report works where it cannot be read or written', () => {
    const { box, runtime, record } = setUp();
    record(SPILL);
    mkdirSync(join(box.home, 'stats.json'));
    expect(summariseSavings(runtime).saved_tokens).toBe(1000);
  });

  test('is not written with trackSavings off', () => {
    const { box, runtime, record } = setUp({ trackSavings: false });
    record(SPILL);
    expect(summariseSavings(runtime, { audit: QUICK_AUDIT }).events).toBe(0);
    expect(existsSync(box.home)).toBe(false);
  });
});

describe('against the transcript', () => {
  const withResult = (text, session) => sessionScript(session).call('c1', 'Bash', { command: 'make' }, text);

  test('a saving is one write, a read in each later request, a write after a break, and nothing after a compaction', () => {
    const { record, save, audited } = setUp();
    const script = withResult(PREVIEW).work(4).pause().work(1).compact().work(5);
    record(SPILL, { transcript: save(script) });
    const { bill } = audited();
    expect(bill).toMatchObject({ confirmed: 1, dropped: 0, sessions: 1 });
    // The summary's own request reads the context once more.
    const [saved, paid] = [1000 * SCALE * (2 * WRITE + 3 * READ), 20_000 * (3 * WRITE + 9 * READ) + 1100 * OUTPUT];
    expect(bill.saved_usd).toBeCloseTo(saved, 4);
    expect(bill.paid_usd).toBeCloseTo(paid, 4);
    expect(bill.saved_pct).toBeCloseTo((100 * saved) / (paid + saved), 1);
  });

  test('a replacement that the host dropped earns nothing, even once the transcript is gone', () => {
    const { record, save, audited } = setUp();
    const transcript = save(withResult('the whole output\n'.repeat(275)).work(3));
    record(SPILL, { transcript });
    const nothing = {
      saved_tokens: 0,
      shortened: 0,
      groups: [{ key: 'tests', saved_tokens: 0 }],
      bill: { dropped: 1, saved_usd: 0 },
    };
    expect(audited({ by: 'rule' })).toMatchObject(nothing);
    rmSync(transcript);
    expect(audited({ by: 'rule' })).toMatchObject(nothing);
    expect(caveats(audited())).toEqual(['1 replacement never reached the model, and earned nothing.']);
  });

  test('a fetch-back costs its tokens and the request it took', () => {
    const { record, save, audited } = setUp();
    record(
      { op: 'fetch-back', callId: 'c1', baseline: 0, returned: 1000 },
      { transcript: save(withResult('lines').say()) },
    );
    expect(audited().bill.saved_usd).toBeCloseTo(-(1000 * SCALE * WRITE + 20_000 * READ + 150 * OUTPUT), 4);
  });

  test('a preview that a sweep later made a stub of is still confirmed, and earns from when it was first sent', () => {
    const billOf = (script) => {
      const { record, save, audited } = setUp();
      record(SPILL, { transcript: save(script) });
      return audited().bill;
    };
    const swept = billOf(withResult(PREVIEW).work(2).sweep().work(3));
    expect(swept.confirmed).toBe(1);
    expect(swept.saved_usd).toBe(billOf(withResult(PREVIEW).work(2).compact().work(3)).saved_usd);
  });

  test.each([0, 20])(
    'a fork that 0.1.0 recorded is paid once, at the cache-write price, with %i requests after it',
    (requests) => {
      const { record, save, audited } = setUp();
      const transcript = save(sessionScript().say().compact().work(requests));
      record({ op: 'fork', baseline: 0, returned: 5000 }, { transcript, at: START + 1500 });
      expect(audited().bill.saved_usd).toBeCloseTo(-5000 * SCALE * WRITE, 4);
    },
  );

  test.each(['subagents', 'subagents/workflows/w1'])('a subagent’s result is looked for under %s', (folder) => {
    const { record, save, audited } = setUp();
    save(withResult(PREVIEW, 'inner').say(), `session-a/${folder}/agent-a1`);
    record(SPILL, { transcript: save(sessionScript().work(9)), agent: 'a1' });
    expect(audited().bill).toMatchObject({ confirmed: 1, saved_usd: 0.0162 });
  });

  test('a fork is not billed for the history that it copied', () => {
    const { record, save, audited } = setUp();
    const text = () => sessionScript('parent').work(5).text() + sessionScript().say().text();
    record(SPILL, { transcript: save({ text }) });
    expect(audited().bill.paid_usd).toBeCloseTo(20_000 * WRITE + 100 * OUTPUT, 4);
  });

  test('with no transcript, what a memory cost is not put down to shortening', () => {
    const { box, record, audited } = setUp();
    const origin = { model: MODEL, transcript: join(box.root, 'never-written.jsonl') };
    const usage = { input: 0, output: 100, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 40_000 };
    record({ op: 'memory', baseline: 0, returned: 1000 }, origin);
    record({ op: 'turn', baseline: 0, returned: 0, usage }, origin);
    expect(audited().bill.saved_usd_by_lever).toMatchObject({ shortening: 0, other: -0.0162 });
  });

  test('a model with no price is flagged', () => {
    const { record, save, audited } = setUp();
    record(SPILL, { transcript: save(sessionScript('session-a', 'mystery-1').work(2)) });
    expect(caveats(audited()).join()).toContain('2 requests to models with no known price');
  });

  test('a quick report reads the newest sessions, and says how many wait', () => {
    const { record, save, audited } = setUp();
    for (const session of ['one', 'two', 'three'])
      record(SPILL, { session, transcript: save(withResult(PREVIEW, session).say(), session) });
    expect(audited({ audit: { ...QUICK_AUDIT, maxBytes: 1 } })).toMatchObject({
      unverified_sessions: 2,
      bill: { sessions: 1 },
    });
    expect(audited()).toMatchObject({ unverified_sessions: 0, bill: { sessions: 3 } });
  });

  test('held-out sessions are compared with the others of their days', () => {
    const { record, save, audited } = setUp();
    const requests = { 'held-1': 2, 'held-2': 4, treated: 2, earlier: 50 };
    for (const [session, count] of Object.entries(requests)) {
      const op = session.startsWith('held') ? 'holdout' : 'rewrite';
      const at = session === 'earlier' ? START - 48 * HOUR : START;
      record(
        { op, baseline: 0, returned: 0 },
        { session, at, transcript: save(sessionScript(session).work(count), session) },
      );
    }
    expect(audited().holdout).toEqual({
      held_out: { sessions: 2, priced_sessions: 2, mean_usd: 0.2275, mean_usd_error: 0.0125, mean_requests: 3 },
      treated: { sessions: 1, priced_sessions: 1, mean_usd: 0.215, mean_usd_error: null, mean_requests: 2 },
    });
  });
});

describe('each way of saving', () => {
  const NONE = { input: 0, output: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 };
  const extraRequest = (context) => context * READ + 150 * OUTPUT;
  const sized = (script, context) => Object.assign(script, { context });
  const long = (context) => sized(sessionScript().say(), context).say();

  /** The bill of a session in which `write` was called with `args` just after the second request. */
  function billAfter(script, write, args, at = START + 2500) {
    const { box, runtime, save, audited } = setUp();
    const origin = {
      host: 'claude-code',
      session: 'session-a',
      cwd: box.project,
      model: MODEL,
      transcript: save(script),
    };
    write({ ...runtime, now: () => at }, origin, args);
    return audited().bill;
  }

  const SWEEP = {
    parts: [{ callId: 'c', tool: 'Read', artifact: 'a', tokens: 48_600, stub: '' }],
    thinkingTokens: 32_400,
  };
  const afterSweep = (script, context = 119_100) => sized(script.compact(), context).work(3);
  const rereading = 12_000 * (WRITE + 2 * READ) + 2 * extraRequest(119_100);

  test('a cold sweep earns the write and the later reads of its items and its thinking, less some re-reading', () => {
    const { sweeps } = billAfter(afterSweep(long(200_000).pause()), recordSweep, SWEEP).saved_usd_by_lever;
    expect(sweeps).toBeCloseTo(81_000 * (WRITE + 2 * READ) - rereading, 3);
  });

  test('a warm one pays for the cache that it made the host write again', () => {
    const { saved_usd } = billAfter(afterSweep(long(200_000)), recordSweep, SWEEP);
    const without = 200_000 * READ + 100 * WRITE;
    expect(saved_usd).toBeCloseTo(without - 119_100 * WRITE + 2 * 81_000 * READ - rereading, 3);
  });

  test('one that the transcript does not show earns nothing', () => {
    expect(billAfter(sized(long(200_000), 200_100).work(3), recordSweep, SWEEP).saved_usd).toBe(0);
  });

  test('its credit ends where the host would have summarised', () => {
    const later = (requests) =>
      billAfter(afterSweep(long(200_000).pause()).work(requests), recordSweep, { ...SWEEP, compactsAt: 180_000 })
        .saved_usd;
    expect(later(10) - later(0)).toBeCloseTo(10 * (20_000 + 12_000 + 19_000 - 119_100) * READ, 3);
  });

  test('a summary earns the smaller context only if Spillway started it', () => {
    const later = (requests, write) =>
      billAfter(afterSweep(long(300_000), 40_100).work(requests), write, NONE).saved_usd;
    expect(later(0, recordSummary)).toBeLessThan(0);
    expect(later(50, recordSummary) - later(0, recordSummary)).toBeCloseTo(50 * (260_000 - 19_000) * READ, 3);
    expect(later(50, recordFork)).toBe(0);
  });

  test('a summary’s credit ends where the host would have summarised while the user was away', () => {
    const later = (requests) =>
      billAfter(afterSweep(long(300_000), 40_100).say().pause().work(requests), recordSummary, {}).saved_usd;
    expect(later(11) - later(1)).toBeCloseTo(10 * (51_000 - 40_100) * READ, 3);
  });

  test('notes are charged in each request that carries them', () => {
    const write = (runtime, origin) =>
      recordInLedger(runtime, origin, { op: 'checkpoint', baseline: 0, returned: 1000 });
    const { notes, other } = billAfter(afterSweep(long(100_000), 30_000), write).saved_usd_by_lever;
    expect([notes, other]).toEqual([expect.closeTo(-1000 * SCALE * (WRITE + 2 * READ), 4), 0]);
  });

  test('a brief listing earns what it left out, once, however often a resume records it', () => {
    const [whole, brief] = ['word '.repeat(1000), 'word'];
    const write = (runtime, origin) => [1, 2].map(() => recordBriefListing(runtime, origin, whole, brief));
    const tokens = (estimateTokens(whole) - estimateTokens(brief)) * SCALE;
    expect(billAfter(sessionScript().work(10), write, {}, START).saved_usd_by_lever.brief_listings).toBeCloseTo(
      tokens * (WRITE + 9 * READ),
      4,
    );
  });

  test('the move to the hour is charged its dearer writes, and earns each break that five minutes would not have lasted', () => {
    const saved = (script) => billAfter(script, recordLongerLifetime, {}, START).saved_usd_by_lever.cache_lifetime;
    const dearer = 100_000 * 0.375 * WRITE;
    expect(saved(long(100_000).wait(60_000).prompt('Go').say())).toBeCloseTo(-dearer, 4);
    expect(saved(long(100_000).wait(600_000).prompt('Go').say())).toBeCloseTo(
      88_000 * (0.625 * WRITE - READ) - dearer,
      4,
    );
  });

  test('a fork costs what its model charges for what it used', () => {
    const bill = billAfter(long(20_000), recordFork, { ...NONE, cacheRead: 100_000, output: 1200 });
    expect(bill.saved_usd_by_lever.other).toBeCloseTo(-0.08, 4);
  });

  test('a ping is charged, and earns only if the session came back to a cache that would have lapsed', () => {
    const pings = (script) => billAfter(script, recordPing, { ...NONE, cacheRead: 100_000 }).saved_usd_by_lever.pings;
    expect(pings(long(100_000))).toBeCloseTo(-100_000 * READ, 4);
    expect(pings(long(100_000).say())).toBeCloseTo(-100_000 * READ, 4);
    expect(pings(long(100_000).pause().say())).toBeCloseTo(-100_000 * READ, 4);
    expect(
      pings(
        long(100_000)
          .wait(1.5 * HOUR)
          .prompt('Go')
          .say(),
      ),
    ).toBeCloseTo(88_000 * (WRITE - READ) - 100_000 * READ, 4);
  });

  test('a deferred tool earns its size in each request until it is loaded', () => {
    const saved = (script) =>
      billAfter(script, recordDeferral, { Workflow: 1620 }, START).saved_usd_by_lever.deferred_tools;
    const earned = 1620 * (WRITE + 9 * READ);
    expect(saved(sessionScript().work(10))).toBeCloseTo(earned, 4);
    const loaded = sessionScript().work(10).call('w', 'Workflow', {}, 'ok').work(5);
    expect(saved(loaded)).toBeCloseTo(earned - extraRequest(20_000) - 1620 * (WRITE - READ), 3);
  });
});

describe('spillway stats', () => {
  test('says a loss in words', async () => {
    const { box, record, save } = setUp();
    record({ op: 'fetch-back', baseline: 0, returned: 9000 }, { transcript: save(sessionScript().work(2)) });
    const { stdout } = await box.cli(['stats']);
    expect(stdout).toMatch(/^Spillway has cost about \$0\.17 more than it saved: 1 session cost \$0\.2\d, against/);
    expect(stdout).not.toMatch(/-\$?\d/);
  });

  test('gives a job’s cost and saving as Markdown, from the usage of its turns where no transcript was kept', async () => {
    const { box, record } = setUp();
    const origin = { model: MODEL, transcript: join(box.root, 'never-written.jsonl') };
    const usage = { input: 0, output: 4000, cacheRead: 1_000_000, cacheWrite5m: 0, cacheWrite1h: 40_000 };
    record({ ...SPILL, baseline: 10_100 }, origin);
    record({ op: 'turn', baseline: 0, returned: 0, usage }, origin);
    const [{ stdout }, both] = await Promise.all(
      [[], ['--json']].map((more) => box.cli(['stats', '--markdown', ...more])),
    );
    expect(stdout).toContain('| 1 | $1.00 | $1.16 | $0.16 (13.9%) |\n\n- $0.16 saved by shortening results\n');
    expect(stdout).toContain('- 1 session kept no transcript');
    expect(both.stderr).toContain('--markdown cannot go with --json');
  });

  test('is one line, with tables and JSON on request', async () => {
    const { box, record } = setUp();
    expect((await box.cli(['stats'])).stdout).toContain('spillway replay');
    record({ op: 'recall', baseline: 0, returned: 7 }, { at: Date.now() - 20 * 24 * HOUR });
    record(SPILL, { at: Date.now() });
    const [plain, byOp, report, recent] = await Promise.all(
      ['stats', 'stats --by-op', 'stats report --json', 'stats recent --limit 1 --json'].map((line) =>
        box.cli(line.split(' ')),
      ),
    );
    expect(plain.stdout).toBe(
      'Kept about 993 tokens out of the context, net (1 result shortened or swept, 0 fetch-backs).\n',
    );
    expect(byOp.stdout).toMatch(/^recall +1 +0 +7 +-7 /m);
    expect(JSON.parse(report.stdout).groups).toMatchObject([{ saved_tokens: 1000 }]);
    expect(JSON.parse(recent.stdout)).toMatchObject([{ op: 'spill', artifact: 'abcd1234', saved_tokens: 1000 }]);
  });

  test('dates rows in the user’s time zone, whichever the rollup was made in', async () => {
    const { box, record } = setUp();
    record(SPILL);
    const dayIn = async (TZ) =>
      JSON.parse((await box.cli(['stats', '--by', 'day', '--json'], { env: { TZ } })).stdout).groups[0].key;
    expect([await dayIn('UTC'), await dayIn('Pacific/Honolulu')]).toEqual(['2026-03-02', '2026-03-01']);
  });
});
