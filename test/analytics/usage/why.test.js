import { readFileSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { usageHistory } from '../../../src/analytics/usage/history.ts';
import { totalsOf } from '../../../src/analytics/usage/totals.ts';
import { commandFamily } from '../../../src/analytics/usage/why/command-family.ts';
import { explain } from '../../../src/analytics/usage/why/explain.ts';
import { traceAll } from '../../../src/analytics/usage/why/trace-all.ts';
import { loadPrices } from '../../../src/cost/prices.ts';
import { sandbox } from '../../support/sandbox.js';
import { call, HOUR, MINUTE, NOON, reply, result, writeTranscript } from './transcripts.js';

function why(box) {
  const [{ requests }, prices] = [usageHistory(box.runtime()), loadPrices(box.home)];
  const traced = traceAll(box.runtime(), { readers: [box.runtime().reader], requests, prices, since: 0 });
  const explanation = explain(box.runtime(), traced, { limit: 5, labelChars: 80 });
  const costs = Object.fromEntries(explanation.causes.map(({ cause, cost }) => [cause, cost]));
  return { ...explanation, costs, bill: totalsOf(requests, prices).totalCost };
}

/** A result of 10,000 tokens, written to the cache once and read once. */
const session = (command = 'cd app && npm test') => [
  reply('a', { write5m: 20_000, content: [call('t1', 'Bash', { command })] }),
  result('t1', 'a line of output\n'.repeat(5000)),
  reply('b', { read: 20_000, write5m: 10_000 }),
  reply('c', { read: 30_000, output: 1000 }),
];

test('a result is charged for each request that carried it, and not past a compaction', () => {
  const box = sandbox();
  writeTranscript(box, [...session(), { type: 'system', subtype: 'compact_boundary' }, reply('d', { read: 25_000 })]);
  const { tools, commands, costs } = why(box);
  const spender = { calls: 1, tokens: 10_000, cost: expect.closeTo(0.0375 + 0.003, 8) };
  expect(tools).toEqual([{ name: 'Bash', ...spender }]);
  expect(commands).toEqual([{ name: 'npm test', ...spender }]);
  expect(costs).toMatchObject({ toolResults: spender.cost, output: 0.015, cacheMisses: 0 });
});

test.each([
  ['expired', { at: NOON + 2 * HOUR }],
  ['expired', { at: NOON + 10 * MINUTE, write5m: 0, write1h: 100_000 }, 0.57],
  ['modelChanged', { model: 'claude-sonnet-4-5' }],
  ['prefixChanged', { at: NOON + MINUTE }],
])('a cache miss is priced over a read, and put down to %s', (reason, fields, usd = 0.345) => {
  const box = sandbox();
  writeTranscript(box, [reply('a', { write5m: 100_000 }), reply('b', { write5m: 100_000, ...fields })]);
  expect(why(box).cacheMisses).toEqual([{ reason, requests: 1, tokens: 100_000, cost: expect.closeTo(usd, 8) }]);
});

test('a resumed session pays for carrying a copied result, but not again for the copied requests', () => {
  const box = sandbox();
  writeTranscript(box, session());
  writeTranscript(box, [...session(), reply('d', { read: 30_000 })], 'shop/session-2');
  expect(why(box).tools).toMatchObject([{ calls: 1, cost: expect.closeTo(0.0375 + 0.006, 8) }]);
});

test('the cost of a deleted transcript stays in the bill, untraced', () => {
  const box = sandbox();
  const path = writeTranscript(box, session());
  const { bill } = why(box);
  rmSync(path);
  expect(why(box).costs.untraced).toBeCloseTo(bill, 8);
});

test('the causes always add up to the bill, and the tools to their cause', () => {
  const size = fc.oneof(fc.constant(0), fc.nat(90_000));
  const steps = fc.array(fc.record({ input: size, output: size, read: size, write5m: size, write1h: size }));
  const addsUp = (counts) => {
    const box = sandbox();
    const step = (fields, n) => [
      reply(`m${n}`, { ...fields, content: [call(`t${n}`, 'Read', {})] }),
      result(`t${n}`, 'word '.repeat(900)),
    ];
    writeTranscript(box, counts.flatMap(step));
    const { costs, bill, tools } = why(box);
    expect(Object.values(costs).reduce((sum, cost) => sum + cost)).toBeCloseTo(bill, 8);
    expect(Math.min(...Object.values(costs))).toBeGreaterThan(-1e-9);
    expect(tools.reduce((sum, { cost }) => sum + cost, 0)).toBeCloseTo(costs.toolResults, 8);
  };
  fc.assert(fc.property(steps, addsUp), { seed: 7, numRuns: 40 });
});

test('commands are printed without secrets or terminal controls', async () => {
  const box = sandbox();
  const token = `ghp_${'a1B2'.repeat(9)}`;
  writeTranscript(box, session(`curl \u001b[2J -u me:${token} example.test`));
  const { stdout } = await box.cli(['usage', 'why']);
  expect(stdout).toMatch(/^curl +1 +10,000 +\$0\.04/m);
  expect(stdout).not.toContain('a1B2a1B2');
  expect(stdout).not.toContain('\u001b');
});

test('a second report is the same, and what is kept for it holds no command but those shown, masked', () => {
  const box = sandbox();
  writeTranscript(box, session(`curl -u me:ghp_${'a1B2'.repeat(9)} example.test`));
  expect(why(box)).toEqual(why(box));
  const kept = (name) => readFileSync(`${box.home}/cache/${name}.json`, 'utf8');
  expect(kept('growth')).not.toContain('example.test');
  expect(kept('costliest-calls')).toMatch(/^(?!.*a1B2a1B2).*example\.test/);
});

test.each([
  ['cd app && git --no-pager diff | head', 'git diff'],
  ['echo "a; b"; CI=1 timeout 60 npx vitest run', 'npx vitest'],
  ['DIR=$(go env GOPATH); /usr/bin/grep -r x "$DIR"', 'grep'],
  ["python3 - <<'E'\nprint(1)\nE", 'python3'],
  ['echo hello', 'echo'],
  ['', '(empty)'],
])('the family of %j is %s', (command, family) => {
  expect(commandFamily(command)).toBe(family);
});
