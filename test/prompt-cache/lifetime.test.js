import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/config/schema.ts';
import { countExpiry, takesTheHour } from '../../src/prompt-cache/lifetime.ts';

const cold = (minutes) => ({ ms: minutes * 60_000, isCold: true });
const moves = (pauses, { isSetByUser = false, ...settings } = {}) =>
  takesTheHour(pauses.reduce(countExpiry, 0), { isSetByUser }, { ...DEFAULT_SETTINGS, ...settings });

test('a thread moves to the hour at the third expiry that the hour would have prevented', () => {
  expect(moves([cold(6), cold(59), cold(10)])).toBe(true);
  expect(moves([cold(6), cold(59)])).toBe(false);
  expect(moves([cold(6), cold(59), cold(61)])).toBe(false);
  expect(moves([cold(6), cold(59), { ...cold(10), isCold: false }])).toBe(false);
});

test('a lifetime that the user chose stands', () => {
  const pauses = [cold(6), cold(6), cold(6)];
  expect(moves(pauses, { isSetByUser: true })).toBe(false);
  expect(moves(pauses, { 'promptCache.extendLifetime': false })).toBe(false);
});
