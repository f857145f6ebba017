import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY_MS } from '../../src/core/time.ts';
import { noteSetback, ruleWidenings } from '../../src/store/back-off.ts';
import { passing, reduced } from '../reduce/preview.js';
import { sandbox } from '../support/sandbox.js';

const onDay = (runtime, day) => ({ ...runtime, now: () => Date.UTC(2026, 0, 1) + day * DAY_MS });
const folderOf = ({ home, project }) => join(home, 'projects', project.key, 'back-off');

test('setbacks widen their own rule in their own project, up to a bound', () => {
  const runtime = onDay(sandbox().runtime(), 0);
  noteSetback(runtime, 'pytest', 'fetch-back');
  noteSetback(runtime, 'pytest', 'rerun');
  for (let count = 0; count < 40; count++) noteSetback(runtime, '__proto__', 'rerun');
  expect(Object.entries(ruleWidenings(runtime))).toEqual([
    ['pytest', 1.75],
    ['__proto__', 4],
  ]);
  expect(ruleWidenings({ ...runtime, project: { key: 'other', root: '/' } })).toEqual({});
});

test('a widening halves in a week, and old logs are removed', () => {
  const runtime = sandbox().runtime();
  noteSetback(onDay(runtime, 0), 'pytest', 'rerun');
  expect(ruleWidenings(onDay(runtime, 7))).toEqual({ pytest: 1.25 });
  noteSetback(onDay(runtime, 40), 'diff', 'rerun');
  expect(ruleWidenings(onDay(runtime, 40))).toEqual({ diff: 1.5 });
  expect(readdirSync(folderOf(runtime))).toEqual(['2026-02-10.jsonl']);
});

test('a torn record costs no other', () => {
  const runtime = onDay(sandbox().runtime(), 0);
  noteSetback(runtime, 'go', 'rerun');
  appendFileSync(join(folderOf(runtime), '2026-01-01.jsonl'), '{"version":1,"at');
  noteSetback(runtime, 'go', 'rerun');
  expect(ruleWidenings(runtime)).toEqual({ go: 2 });
});

test('a widened rule shows more, and in the end leaves outputs of modest size alone', () => {
  const runtime = sandbox().runtime();
  const { shownLines, rule } = reduced(passing(900), {}, runtime);
  expect(reduced(passing(90), { depth: 'denoise' }, runtime)).toBeDefined();
  for (let count = 0; count < 3; count++) noteSetback(runtime, rule, 'rerun');
  expect(reduced(passing(900), {}, runtime).shownLines).toBeGreaterThan(shownLines + 50);
  expect(reduced(passing(90), { depth: 'denoise' }, runtime)).toBeUndefined();
});
