import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readArtifact, storedIds, textOf } from '../../src/artifacts/artifact-file.ts';
import { estimateResultTokens } from '../../src/core/token-estimate.ts';
import { withDeadline } from '../../src/pipeline/deadline.ts';
import { isHeldOut } from '../../src/pipeline/gate.ts';
import { afterTool } from '../../src/pipeline/spill/after-tool.ts';
import { readLog } from '../../src/store/files.ts';
import { ledgerRowSchema } from '../../src/store/ledger.ts';
import { idIn, noisyLog } from '../support/claude-code.js';
import { sandbox } from '../support/sandbox.js';

const CAN = { rewrite: 'none', replace: true, maxContextChars: 10_000, cliCommand: 'spillway' };
const LOG = noisyLog(500);
const SOURCE = Array.from({ length: 900 }, (_, at) => `export const price${at} = (cents) => cents * ${at};`).join('\n');

function pipeline(settings) {
  const box = sandbox();
  const runtime = box.runtime(settings);
  const origin = { host: 'test', session: 'session-one', cwd: box.project };
  const folder = join(box.home, 'ledger');
  return {
    ...box,
    runtime,
    after: (result, can) =>
      afterTool(
        {
          kind: 'after-tool',
          origin,
          can: { ...CAN, ...can },
          result: { tool: 'shell', toolName: 'Bash', subject: 'make check', ...result },
        },
        runtime,
      ),
    ledger: () => readdirSync(folder).flatMap((name) => readLog(join(folder, name), ledgerRowSchema).records),
  };
}

test('a large result is stored whole and shown with its error, ending and status', () => {
  const { after, home } = pipeline();
  const { kind, text } = after({ text: LOG, exitCode: 2 });
  expect(kind).toBe('replace');
  expect(text).toMatch(/^\[spillway \w{8}: exit 2, \d+ of 501 lines\. More: spillway show \w{8} /);
  expect(text).toContain('Error: ledger drifted by 3 cents in settleInvoice');
  expect(text).toContain('run finished, see above');
  expect(textOf(readArtifact(home, idIn(text)))).toBe(LOG);
});

test('a small result passes and nothing is written', () => {
  const { after, home } = pipeline();
  expect(after({ text: noisyLog(10) })).toEqual({ kind: 'pass' });
  expect(existsSync(home)).toBe(false);
});

test('the last command of a chain is not lost behind the first', () => {
  const hits = Array.from({ length: 900 }, (_, at) => `${at + 1}:listen port ${8000 + at}`).join('\n');
  const { text } = pipeline({ maxInlineChars: 12_000 }).after({
    subject: "grep -n port app.conf; echo ---; echo 'replica lag 91s'",
    text: `${hits}\n---\nreplica lag 91s`,
  });
  expect(text).toContain('replica lag 91s');
});

test('a read-only command shows at most readOnlyExecMaxLines, even when it is short in characters', () => {
  const names = Array.from({ length: 900 }, (_, at) => `./f${at}.c`).join('\n');
  const { text } = pipeline({ readOnlyExecMaxLines: 50 }).after({ subject: 'find . -name "*.c"', text: names });
  expect(Number(/(\d+) of 900 lines/.exec(text)[1])).toBeLessThanOrEqual(50);
});

test('the baseline is what the host would have sent, so a saving can be negative', () => {
  const { after, ledger } = pipeline();
  after({ text: LOG, hostText: 'Saved to a file.' });
  const [{ baseline, returned }] = ledger();
  expect(baseline).toBeLessThan(10);
  expect(returned).toBeGreaterThan(baseline);
});

test('where a result cannot be replaced it is left alone, unless the host would lose part of it', () => {
  const { after, ledger } = pipeline();
  expect(after({ text: LOG }, { replace: false })).toEqual({ kind: 'pass' });
  expect(after({ text: LOG, hostText: LOG.slice(0, 5000) }, { replace: false }).kind).toBe('context');
  expect(ledger()).toEqual([expect.objectContaining({ op: 'spill', baseline: 0 })]);
});

test.each([
  ['our command', (id) => ({ subject: `spillway show ${id} --lines 1-400` })],
  ['our command after a cd', (id) => ({ subject: `cd app && spillway show ${id} --raw` })],
  ['sed', (id, home) => ({ subject: `sed -n 1,400p ${home}/artifacts/${id}.json` })],
  ['a read tool', (id, home) => ({ tool: 'read', toolName: 'Read', subject: `${home}/artifacts/${id}.json` })],
  ['our MCP server', (id) => ({ tool: 'mcp', toolName: 'mcp__spillway__show', subject: `{"id":"${id}"}` })],
])('what is fetched back through %s is charged, and is not shortened again', (_how, fetch) => {
  const { after, home, ledger } = pipeline();
  const id = idIn(after({ text: LOG }).text);
  expect(after({ ...fetch(id, home), text: LOG })).toEqual({ kind: 'pass' });
  expect(storedIds(home)).toEqual([id]);
  const [spill, back] = ledger();
  expect(back).toMatchObject({
    op: 'fetch-back',
    artifact: id,
    rule: spill.rule,
    baseline: 0,
    returned: spill.baseline,
  });
});

test.each([
  ['spillway checkpoint rehydrate --session one', 'checkpoint'],
  ['spillway checkpoint show', 'checkpoint'],
  ["spillway context 'payment rounding'", 'memory'],
  ['cd app && spillway memory get build', 'memory'],
  ['npx spillway@1.0.0 skill run release', 'memory'],
  ['node "/opt/plug ins/spillway/0.1.0/dist/cli.cjs" compress show abc', 'memory'],
])('the stored text that `%s` prints stays whole, and is charged once as %s', (subject, op) => {
  const { after, ledger } = pipeline();
  expect(after({ subject, text: LOG })).toEqual({ kind: 'pass' });
  expect(ledger()).toEqual([expect.objectContaining({ op, baseline: 0, returned: estimateResultTokens(LOG) })]);
});

test.each(['grep -r spillway context/', 'grep spillway search.log'])('`%s` is no read of our store', (subject) => {
  expect(pipeline({ maxInlineChars: 5000 }).after({ subject, text: LOG }).kind).toBe('replace');
});

test('past maxInlineChars, source files and ranged reads stay whole, and logs do not', () => {
  const { after } = pipeline({ maxInlineChars: 5000 });
  const read = (subject, text, ranged) => after({ tool: 'read', toolName: 'Read', subject, text, ranged }).kind;
  expect([read('prices.ts', SOURCE), read('run.log', LOG, true), read('run.log', LOG)]).toEqual([
    'pass',
    'pass',
    'replace',
  ]);
});

test('autoLimitReadByDefault shows the first page and warns that it is partial', () => {
  const decision = pipeline({ autoLimitReadByDefault: true }).after({
    tool: 'read',
    toolName: 'Read',
    subject: 'prices.ts',
    text: SOURCE,
  });
  expect(decision).toMatchObject({
    kind: 'page',
    lines: 400,
    text: SOURCE.split('\n', 400).join('\n'),
    artifact: idIn(decision.warning),
    warning: expect.stringContaining('400 of 900 lines, partial: read lines 401-900'),
  });
});

test('an agent with no shell is pointed at the file', () => {
  const { after, home } = pipeline();
  const { text } = after({ text: LOG }, { cliCommand: undefined });
  expect(text).toContain(`More: read ${join(home, 'artifacts', idIn(text))}.json]`);
});

test('secrets in the command and the output reach no file, and the preview says so', () => {
  const { after, storedText } = pipeline();
  const url = 'postgres://app:canary-7@db.invalid/x';
  expect(after({ subject: `echo ${url}; make`, text: `${url}\n${LOG}` }).text).toContain('1 secret masked');
  expect(storedText()).not.toContain('canary-7');
});

test('with trackSavings off no ledger is written', () => {
  const { after, home } = pipeline({ trackSavings: false });
  expect(after({ text: LOG }).kind).toBe('replace');
  expect(existsSync(join(home, 'ledger'))).toBe(false);
});

test('a ledger that cannot be written does not stop the preview', () => {
  const { after, home, write } = pipeline();
  write(join(home, 'ledger'), 'in the way');
  expect(after({ text: LOG }).kind).toBe('replace');
});

test('holdout takes about its share of sessions', () => {
  const { runtime } = pipeline({ holdout: 0.2 });
  const held = Array.from({ length: 2000 }, (_, at) => isHeldOut(`session-${at}`, runtime)).filter(Boolean);
  expect(held.length / 2000).toBeCloseTo(0.2, 1);
});

test('the deadline stops even a regular expression', () => {
  expect(() => withDeadline(50, () => /(a+)+$/.test(`${'a'.repeat(60)}b`))).toThrow('missed its deadline of 50 ms');
  expect(withDeadline(60_000, () => 7)).toBe(7);
});
