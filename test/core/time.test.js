import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dayOf } from '../../src/core/time.ts';

test('a day is named by its ISO date in UTC', () => {
  const agrees = fc.property(fc.integer({ min: 0, max: 4e12 }), (at) => {
    expect(dayOf(at)).toBe(new Date(at).toISOString().slice(0, 10));
  });
  fc.assert(agrees, { seed: 1 });
});
