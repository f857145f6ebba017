import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { caveats } from '../../../src/analytics/savings/describe.ts';
import { rebuildRollup } from '../../../src/analytics/savings/rollup.ts';
import { QUICK_AUDIT, summariseSavings } from '../../../src/analytics/savings/summary.ts';
import { GROUPINGS } from '../../../src/analytics/savings/tally.ts';
import { recordInLedger } from '../../../src/store/ledger.ts';
import { sandbox } from '../../support/sandbox.js';
import { MODEL, OUTPUT, READ, SCALE, START, sessionScript, WRITE } from './session-script.js';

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
    const [saved, paid] = [1000 * SCALE * (2 * WRITE + 3 * READ), 20_000 * (3 * WRITE + 8 * READ) + 1100 * OUTPUT];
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

  test('a sweep pays for the cache that it made the host write again', () => {
    const { record, save, audited } = setUp();
    const transcript = save(sessionScript().say().compact().work(3));
    for (const _item of [1, 2]) record({ op: 'sweep', baseline: 500, returned: 0 }, { transcript, at: START + 1500 });
    expect(audited().bill.saved_usd).toBeCloseTo(1000 * SCALE * 3 * READ - 20_000 * (WRITE - READ), 4);
  });

  test('a sweep on a cold cache costs nothing, and earlier savings carry on through it', () => {
    const { record, save, audited } = setUp();
    const transcript = save(withResult(PREVIEW).say().pause().compact().work(3));
    record(SPILL, { transcript });
    record({ op: 'sweep', baseline: 500, returned: 0 }, { transcript, at: START + HOUR });
    expect(audited().bill.saved_usd).toBeCloseTo(SCALE * (1000 * WRITE + 1500 * (WRITE + 2 * READ)), 4);
  });

  test('a preview that a sweep later made a stub of is still confirmed, and earns from when it was first sent', () => {
    const billOf = (script) => {
      const { record, save, audited } = setUp();
      record(SPILL, { transcript: save(script) });
      return audited().bill;
    };
    const swept = billOf(withResult(PREVIEW).work(2).sweep().work(3));
    expect(swept.confirmed).toBe(1);
    expect(swept).toEqual(billOf(withResult(PREVIEW).work(2).compact().work(3)));
  });

  test.each([0, 20])('a fork is paid once, at the cache-write price, with %i requests after it', (requests) => {
    const { record, save, audited } = setUp();
    const transcript = save(sessionScript().say().compact().work(requests));
    record({ op: 'fork', baseline: 0, returned: 5000 }, { transcript, at: START + 1500 });
    expect(audited().bill.saved_usd).toBeCloseTo(-5000 * SCALE * WRITE, 4);
  });

  test('a subagent’s result is looked for in the subagent’s transcript', () => {
    const { record, save, audited } = setUp();
    save(withResult(PREVIEW, 'inner').say(), 'session-a/subagents/agent-a1');
    record(SPILL, { transcript: save(sessionScript().work(9)), agent: 'a1' });
    expect(audited().bill).toMatchObject({ confirmed: 1, saved_usd: 0.0162 });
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
    expect(audited({ audit: { maxBytes: 1 } })).toMatchObject({ unverified_sessions: 2, bill: { sessions: 1 } });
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

describe('spillway stats', () => {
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
    expect(plain.stdout).toBe('Saved 993 of 1,100 tokens, net and estimated (1 result shortened, 0 fetch-backs).\n');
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
