import { expect, test } from 'vitest';
import { outcomeOf } from '../../src/compression/outcome.ts';

const ran = (command, text, result = {}, input = {}) =>
  outcomeOf({ id: 'a', name: 'Bash', kind: 'shell', command, input }, { callId: 'a', text, isError: false, ...result });

test.each([
  ['go build ./... 2>&1 | head', '# shop/tax\n./tax.go:9:2: undefined: rate', './tax.go:9:2: undefined: rate'],
  ['go vet ./... 2>&1 | head', 'vet: ./tax.go:9:2: undefined: rate', 'vet: ./tax.go:9:2: undefined: rate'],
  ['go test ./... | tail -2', 'FAIL\tshop/tax\t0.3s\nFAIL', 'FAIL\tshop/tax\t0.3s'],
  ['npm test 2>&1 | grep Tests', 'Tests: 2 failed, 7 passed, 9 total', 'Tests: 2 failed, 7 passed, 9 total'],
  ['make > log 2>&1; tail log', "a.c:3:1: error: expected ';'", "a.c:3:1: error: expected ';'"],
  ['go test ./... | tail; golangci-lint run | tail -2', 'ok  \tshop\t1s\n1 issues:\n* lll: 1', '1 issues:'],
  ['sh dry-run.sh 2>&1 | tail -20', 'error: column id is in use', 'error: column id is in use'],
  ['python3 fix.py 2>&1 | tail', 'Traceback (most recent call last):\nKeyError: 7', 'KeyError: 7'],
])('`%s` failed, though its status was 0', (command, text, reason) => {
  expect(ran(command, text)).toEqual({ verdict: 'failed', reason });
});

test.each([
  ['cd app && go build ./... && echo built', 'built'],
  ['npm test', 'ERROR: retrying the connection\nall good'],
  ['go build ./... 2>&1 | head', '(Bash completed with no output)'],
  ['go test ./... 2>&1 | tail -2', 'ok  \tshop/cart\t0.1s\nok  \tshop/tax\t0.3s'],
  ['pytest -q | tail -3', '........\n8 passed in 0.12s'],
])('`%s` passed', (command, text) => {
  expect(ran(command, text)).toEqual({ verdict: 'passed' });
});

test.each([
  ['cat ci.log', '--- FAIL: TestRate (0.00s)\nTraceback (most recent call last):'],
  ['go test ./... | head -1', 'ok  \tshop/cart\t0.1s'],
  ['tsc | grep cart.ts', ''],
  ['make; echo done', 'done'],
  ['./migrate.sh', 'error: retrying\nMigrated.'],
  ['make || true', 'stopping'],
  ['./deploy.sh', 'Deployed.'],
  ['mix test', 'Command running in background with ID: bd0afab.'],
  ['golangci-lint run | tail', 'level=error msg="no such package"\n0 issues.'],
])('`%s` has no verdict', (command, text) => {
  expect(ran(command, text)).toBeUndefined();
});

test('a failing status is a failure, a refusal is not, and a run that was only started has no verdict', () => {
  expect(ran('./deploy.sh', 'fatal: no remote', { isError: true })).toEqual({
    verdict: 'failed',
    reason: 'fatal: no remote',
  });
  expect(ran('npm test', 'No: the error is mine', { isError: true, neverRan: true })).toEqual({ verdict: 'refused' });
  expect(ran('npm test', 'Started b1', {}, { run_in_background: true })).toBeUndefined();
});
