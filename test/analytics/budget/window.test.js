import { expect, test } from 'vitest';
import { calibrate } from '../../../src/analytics/budget/calibration.ts';
import { keepHostWindow } from '../../../src/analytics/budget/host-window.ts';
import { budgetStatus } from '../../../src/analytics/budget/status.ts';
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
  keepHostWindow(runtime, { usedPct, resetsAt: NOON + resetHour * HOUR, session });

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

test('the window rolls over during continuous work, however long', () => {
  const hours = Array.from({ length: 202 }, (_, hour) => hour);
  expect(budgetStatus(workedAt(hours)(201.5))).toMatchObject({ used: { billable: 2000 }, time_left_minutes: 210 });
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
