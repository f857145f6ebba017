import { expect, test } from 'vitest';
import { failureReason, isFailureLine } from '../../src/reduce/failure-line.ts';

test.each([
  ['not ok 2 - rounds cents', true],
  ['\x1b[31mFAIL\x1b[0m test/cart.test.js', true],
  ['--- FAIL: TestTotal (0.00s)', true],
  ['src/a.ts(3,7): error TS2322: Type mismatch.', true],
  ['TypeError: a is not a function', true],
  ['Tests:       2 failed, 353 passed, 355 total', true],
  ['ok 1 - handles error responses', false],
  ['  ✓ fails on a blank name', false],
  ['12 passed, 0 failed', false],
  ['cc -Werror -c src/error.c', false],
])('%s is a failure: %s', (line, expected) => {
  expect(isFailureLine(line)).toBe(expected);
});

test.each([
  [['ok 1 - handles error responses', 'not ok 2 - rounds', '  AssertionError: 3 !== 4', '# fail 1'], 2],
  [['FAILED a.py::test_b', 'E       assert 1450 == 1400', '1 failed in 0.1s'], 1],
  [['make: *** [Makefile:3: all] Error 1', 'not ok 2 - rounds'], 1],
  [['starting', 'cannot open settings.toml', 'bye'], 1],
  [['ok 1 - handles error responses', 'done'], -1],
])('the reason for %j', (lines, at) => {
  expect(failureReason(lines.join('\n'))).toBe(lines[at]?.trim());
});
