import { expect, test } from 'vitest';
import { table } from '../../src/cli/table.ts';

test('the columns of a long table line up with its widest cells, wherever they are', () => {
  const rows = [...Array.from({ length: 300 }, () => ['a', 1, 'x']), ['日本語の名', 12_345, 'y']];
  expect(table(['name', 'n', 'note'], rows).split('\n')).toEqual([
    'name             n  note',
    ...Array(300).fill('a                1  x'),
    '日本語の名  12,345  y',
  ]);
});

test('a table with no rows is its head', () => {
  expect(table(['name', 'n'], [])).toBe('name  n');
});

test('a cell of several lines stays in its column', () => {
  expect(table(['name', 'note'], [['a', 'one\ntwo']])).toBe('name  note\na     one\n      two');
});
