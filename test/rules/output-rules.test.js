import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkRule } from '../../src/rules/output-check.ts';
import { outputRules } from '../../src/rules/output-rules.ts';
import { parseOutputRule } from '../../src/rules/output-schema.ts';
import { passing, preview, reduced, times } from '../reduce/preview.js';
import { sandbox } from '../support/sandbox.js';

const BUILT_IN = Object.entries(import.meta.glob('../../rules/output/*.json', { eager: true }));
const RULE = JSON.stringify({ version: 1, when: ['✓'], patterns: { keep: ['crane tide berth'] } }, null, 2);
const isKept = (box) => preview(passing(900), {}, box.runtime()).includes('crane tide berth');
const userRule = (box, text, name = 'mine.json') => box.write(join(box.home, 'rules/output', name), text);
const projectRule = (box, text) => box.write(join(box.project, '.spillway/rules/output/ours.json'), text);

test.each(BUILT_IN)('%s is valid, quick on hostile text, and has examples that hold for every role', (path, file) => {
  const rule = parseOutputRule(file.default, path);
  expect(checkRule({ name: path, state: 'active', rule })).toEqual([]);
  expect(Object.keys(rule.examples)).toEqual(expect.arrayContaining(Object.keys(rule.patterns)));
});

test.each([
  ['clean', RULE],
  ['with a byte-order mark and CRLF', `\ufeff${RULE.replaceAll('\n', '\r\n')}`],
  ['with a comment and a trailing comma', `// ours\n${RULE.replace(/\n}$/, ',\n}')}`],
])('a user’s rule, %s, comes before the built-in ones', (_name, text) => {
  const box = sandbox();
  expect(isKept(box)).toBe(false);
  userRule(box, text, 'règle à moi.json');
  expect(isKept(box)).toBe(true);
});

const NOISE = BUILT_IN.flatMap(([, { default: rule }]) =>
  (rule.examples.noise ?? []).map((line) => [line, rule.when?.[0] ?? '']),
);

test.each(NOISE)('an error that is appended to the noise %j is kept', (line, sign) => {
  const around = times(400, () => line);
  const lines = [sign, around, `${line} error: the disk is full`, around, passing(300)];
  for (const depth of ['preview', 'denoise']) {
    expect(reduced(lines, { depth, maxChars: 99_000 }).body).toContain('error: the disk is full');
  }
});

test('a rule replaces its built-in namesake', () => {
  const box = sandbox();
  userRule(box, '{"version": 1, "patterns": {}}', 'jest.json');
  const states = outputRules(box.runtime()).flatMap(({ name, layer, state }) =>
    name === 'jest' ? `${layer} ${state}` : [],
  );
  expect(states).toEqual(['user active', 'built-in replaced']);
});

test.each([
  ['{"version": 1, "patern": {}, "patterns": {}}', 'there is no field "patern". Did you mean "patterns"?'],
  ['{"version": 1, "patterns": {"failures": []}}', 'there is no role "failures". Did you mean "failure"?'],
  ['{"version": 2, "patterns": {}}', 'version must be 1.'],
  ['{"version": 1, "when": "x", "patterns": {}}', 'when must be a list'],
  ['{"version": 1, "patterns": {"noise": ["("]}}', 'Unterminated group'],
  ['{"version": 1, "patterns": {"noise": ["(a)\\\\1"]}}', 'back-reference'],
  ['{"version": 1, "patterns": {"noise": ["^a"]}, "examples": {"noise": ["b"]}}', 'has the role none, not noise'],
  ['{"version": 1,, }', 'line 1 is not valid JSON'],
  ['', 'a rule must be an object'],
])('the faulty rule %s is named with its cause, and previews carry on', (text, cause) => {
  const box = sandbox();
  const path = userRule(box, text);
  const [problem] = checkRule(outputRules(box.runtime())[0]);
  expect(problem).toContain(`${path}: `);
  expect(problem).toContain(cause);
  expect(preview(passing(900), {}, box.runtime())).toContain(': passing]');
});

test('a project’s rule runs only while it is trusted and unchanged', async () => {
  const box = sandbox();
  projectRule(box, RULE);
  expect(isKept(box)).toBe(false);
  expect(JSON.parse((await box.cli(['rules', 'list', '--json'])).stdout)[0]).toMatchObject({
    name: 'ours',
    state: 'untrusted',
  });
  expect((await box.cli(['rules', 'trust'])).stdout).toContain('ours.json');
  expect(isKept(box)).toBe(true);
  projectRule(box, RULE.replace('"✓"', '"✓", "x"'));
  expect(isKept(box)).toBe(false);
  projectRule(box, RULE.replaceAll('\n', '\r\n'));
  expect(isKept(box)).toBe(true);
  await box.cli(['rules', 'trust', '--revoke']);
  expect(isKept(box)).toBe(false);
});

test('a pattern that backtracks without end is not trusted', async () => {
  const box = sandbox();
  const path = projectRule(box, '{"version": 1, "patterns": {"noise": ["^(\\\\w+ ?)+$"]}}');
  const [trust, check] = await Promise.all([box.cli(['rules', 'trust']), box.cli(['rules', 'check', path])]);
  expect(trust).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('Nothing was trusted') });
  expect(check).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('too slow') });
  expect(outputRules(box.runtime())[0].state).toBe('untrusted');
});

test('a file in the place of a project’s rules folder changes nothing', () => {
  const box = sandbox();
  box.write(join(box.project, '.spillway'), '');
  expect(isKept(box)).toBe(false);
});

test('reduce --explain gives its reasons on stderr, beside the same preview', async () => {
  const input = [...passing(400), 'FAIL rounds cents', ...passing(400)].join('\n');
  const { stdout, stderr } = await sandbox().cli(['reduce', '--explain'], { input });
  expect(stdout).toMatch(/^\[spillway \w+: .*\n\[1-400: passing\]\nFAIL rounds cents\n/);
  expect(stderr).toMatch(/401 +a distinct cause +failure +FAIL rounds cents/);
});
