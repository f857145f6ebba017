import { join } from 'node:path';
import { expect, test } from 'vitest';
import { measureManifest } from '../../../src/compression/checkpoint/manifest.ts';
import { sandbox } from '../../support/sandbox.js';

function measured(files, manifest, options) {
  const box = sandbox();
  for (const [name, text] of Object.entries(files)) box.write(join(box.project, name), text);
  const present = options?.present?.map((name) => join(box.project, name));
  return measureManifest(
    { text: '', sections: { manifest } },
    { root: box.project, budget: 150_000, ...options, present },
  );
}

const lines = (count) => `${'x'.repeat(24)}\n`.repeat(count);

test('a target is a file, a range that follows its anchor, a section or the last entries', () => {
  const files = {
    'é b.ts': lines(2500),
    'moved.ts': `${lines(30)}function total() {\n${lines(30)}`,
    'log.md': '\ufeff# Log\r\n## 1. First\r\na\r\n### Detail\r\n## 2. Second\r\nb\r\n',
  };
  const rows = [
    '`é b.ts`',
    '`moved.ts:1-10` anchor "function total": why',
    '`log.md#first`',
    '`log.md@last 1`',
    'log.md#Third',
  ];
  const { rows: found } = measured(files, rows.map((row) => `- read ${row}`).join('\n'));
  expect(found.map(({ read, status }) => read?.lines ?? status)).toEqual([
    [1, 2000],
    [31, 40],
    [2, 4],
    [5, 6],
    'missing',
  ]);
});

test('tokens count line numbers, and follow the text and the model', () => {
  const files = { 'a.ts': 'let total\n'.repeat(100), 'b.md': '合计金额\n'.repeat(100) };
  const tokens = (model) => measured(files, '- read a.ts\n- read b.md', { model }).rows.map((row) => row.tokens);
  expect(tokens('claude-opus-5-5')).toEqual([651, 865]);
  expect(tokens(undefined)).toEqual(tokens('claude-opus-5-5'));
  expect(tokens('claude-sonnet-4-5')[0]).toBe(466);
});

test('the plan stops at the first row past the budget, and what is back or missing costs nothing', () => {
  const manifest = '- read back.ts\n- read gone.ts\n- run `git log | head` ~1k\n- read big.ts\n- search `x` ~10';
  const { rows, tokens } = measured({ 'back.ts': lines(900), 'big.ts': lines(900) }, manifest, {
    budget: 2000,
    present: ['back.ts'],
  });
  expect(rows.map(({ status }) => status)).toEqual(['in-context', 'missing', 'planned', 'over-budget', 'over-budget']);
  expect(tokens).toBe(1000);
});
