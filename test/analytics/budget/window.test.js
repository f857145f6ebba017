import { expect, test } from 'vitest';
import { describeBudget } from '../../../src/analytics/budget/describe.ts';
import { keepReading } from '../../../src/analytics/budget/readings.ts';
import { budgetStatus, calibrate } from '../../../src/analytics/budget/status.ts';
import { sandbox } from '../../support/sandbox.js';
import { HOUR, jsonOf, MINUTE, NOON, reply, writeTranscript } from '../usage/transcripts.js';

/** Work at so many hours after noon, each request with 1,000 billable tokens. Gives the runtime at any such hour. */
function workedAt(hours) {
  const box = sandbox();
  const request = (hour) => reply(`m${hour}`, { at: NOON + hour * HOUR, input: 400, output: 600, read: 50_000 });
  writeTranscript(box, hours.map(request));
  return (hour) => ({ ...box.runtime(), now: () => NOON + hour * HOUR });
}

const hostSays = (runtime, usedPct, resetHour, session = 'one') =>
  keepReading(runtime, session, { kind: 'five_hour', usedPct, resetsAt: NOON + resetHour * HOUR });

test('without calibration or the host, every figure is labelled a guess', () => {
  expect(budgetStatus(workedAt([0.5, 1])(2))).toMatchObject({
    window_start: '2026-03-10T12:00:00.000Z',
    window_end: '2026-03-10T17:00:00.000Z',
    time_left_minutes: 180,
    used: { billable: 2000, input_tokens: 800, output_tokens: 1200, cache_read_tokens: 100_000 },
    window_hours: 5,
    window_source: 'guess',
    used_pct_source: 'guess',
    limit_source: 'guess',
  });
});

test('calibration sets the limit from the share used, for later windows too', () => {
  const at = workedAt([0, 1, 6]);
  calibrate(at(2), 25);
  expect(budgetStatus(at(2))).toMatchObject({ window_limit: 8000, remaining: 6000, used_pct: 25, remaining_pct: 75 });
  expect(budgetStatus(at(7))).toMatchObject({ remaining: 7000, used_pct: 12.5, limit_source: 'calibrated' });
});

test('calibration is refused when there is nothing to measure', () => {
  expect(() => calibrate(workedAt([0])(6), 25)).toThrow('no usage in the current window');
});

test('the window rolls over during continuous work', () => {
  const hours = Array.from({ length: 52 }, (_, hour) => hour);
  expect(budgetStatus(workedAt(hours)(51.5))).toMatchObject({ used: { billable: 2000 }, time_left_minutes: 210 });
});

test('after a window closes, the budget is fresh', () => {
  expect(budgetStatus(workedAt([0, 4])(5))).toMatchObject({
    time_left_minutes: 0,
    remaining_pct: 100,
    window_start: null,
  });
});

test("requests after the host's last figure are added to it", () => {
  const at = workedAt([0, 1, 2]);
  hostSays(at(1.5), 20, 4.5);
  expect(budgetStatus(at(3))).toMatchObject({ used_pct: 30, window_limit: 10_000, used_pct_source: 'host+estimate' });
});

test("once the host's window has reset, the next is guessed from there", () => {
  const at = workedAt([0, 1, 3]);
  hostSays(at(1.5), 20, 2);
  const expected = {
    window_start: '2026-03-10T15:00:00.000Z',
    used_pct: 10,
    window_source: 'guess',
    limit_source: 'host',
  };
  expect(budgetStatus(at(4))).toMatchObject(expected);
});

test("an idle session's old figures do not replace newer ones", () => {
  const at = workedAt([0]);
  hostSays(at(1), 60, 4);
  hostSays(at(2), 10, 4, 'idle');
  expect(budgetStatus(at(2)).used_pct).toBe(60);
});

test("the host's percentage and reset, seen by the status line, beat the transcripts and a calibration", async () => {
  const box = sandbox();
  const now = Date.now();
  writeTranscript(box, [reply('a', { at: now - 2 * HOUR, output: 1000 })]);
  expect(await jsonOf(box, ['calibrate', '-p', '10%'])).toMatchObject({ window_limit: 10_000 });
  expect((await box.cli(['budget'])).stdout).toContain('a guess from the transcripts');
  const five_hour = { used_percentage: 91, resets_at: Math.floor((now + 10 * MINUTE) / 1000) };
  await box.cli(['statusline'], { input: JSON.stringify({ session_id: 'one', rate_limits: { five_hour } }) });
  const expected = {
    used_pct: 91,
    remaining: 900,
    time_left_minutes: 10,
    window_source: 'host',
    used_pct_source: 'host',
  };
  expect(await jsonOf(box, ['budget'])).toMatchObject(expected);
});

test('a window that read more from the cache has used more of the limit', () => {
  const box = sandbox();
  const request = (hour, read) => reply(`m${hour}`, { at: NOON + hour * HOUR, input: 0, output: 1000, read });
  const at = (hour) => ({ ...box.runtime(), now: () => NOON + hour * HOUR });
  writeTranscript(box, [request(0, 0), request(6, 150_000)]);
  calibrate(at(1), 10);
  expect(budgetStatus(at(7)).used.billable).toBe(1000);
  expect(budgetStatus(at(7)).used_pct).toBeGreaterThan(20);
});

/** The hours at which each of a run of `[hour, percent]` readings says that the limit will be reached. */
function warnings(readings, { kind = 'five_hour', resetHour = 5, at = workedAt([0]) } = {}) {
  return readings.map(([hour, usedPct]) => {
    const time = keepReading(at(hour), `session-${hour}`, { kind, usedPct, resetsAt: NOON + resetHour * HOUR }, true);
    return time && (time - NOON) / HOUR;
  });
}

test('a pace that reaches the limit before its reset is told of once in a window, whatever the session', () => {
  const at = workedAt([0]);
  expect(
    warnings(
      [
        [0.1, 15],
        [1, 40],
        [1.5, 70],
      ],
      { at },
    ),
  ).toEqual([undefined, 1 + (60 * 0.9) / 25, undefined]);
  expect(warnings([[6, 50]], { at, resetHour: 10 })).toEqual([7]);
  expect(
    warnings([
      [3, 50],
      [4, 65],
      [4.5, 100],
    ]),
  ).toEqual([undefined, undefined, undefined]);
});

test('the pace is that of the last hour, and a week’s that of the week so far', () => {
  expect(
    warnings([
      [3, 10],
      [3.5, 55],
    ]),
  ).toEqual([undefined, 4]);
  const week = { kind: 'seven_day', resetHour: 168 };
  expect(
    warnings(
      [
        [100, 30],
        [101, 40],
      ],
      week,
    ),
  ).toEqual([undefined, undefined]);
  expect(warnings([[48, 50]], week)).toEqual([96]);
});

test('budget gives both limits, and when each runs out', () => {
  const at = workedAt([0]);
  warnings([[1, 40]], { at });
  warnings([[1, 50]], { at, kind: 'seven_day', resetHour: 121 });
  const status = budgetStatus(at(1));
  expect(status).toMatchObject({
    limit_reached_at: '2026-03-10T14:30:00.000Z',
    week: { used_pct: 50, resets_at: '2026-03-15T13:00:00.000Z', limit_reached_at: '2026-03-12T13:00:00.000Z' },
  });
  expect(describeBudget(status, at(1).now())).toMatch(
    /^5 hours +40% used .* runs out at .*\nWeek +50% used .* runs out at \w+ \d/,
  );
  expect(budgetStatus(at(122)).week).toBeUndefined();
});
