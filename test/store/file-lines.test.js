import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileLines } from '../../src/store/file-lines.ts';
import { sandbox } from '../support/sandbox.js';

function fileWith(content) {
  const box = sandbox();
  return box.write(join(box.root, 'log.jsonl'), content);
}

test('gives each line with its end in bytes, and marks an unfinished last line', () => {
  expect([...fileLines(fileWith('é\n\nlast'))]).toEqual([
    { text: 'é', end: 3, isComplete: true },
    { text: '', end: 4, isComplete: true },
    { text: 'last', end: 8, isComplete: false },
  ]);
});

test('goes on from the end of an earlier line, and gives nothing past the end of the file', () => {
  const path = fileWith('one\ntwo\n');
  expect([...fileLines(path, 4)]).toEqual([{ text: 'two', end: 8, isComplete: true }]);
  expect([...fileLines(path, 99)]).toEqual([]);
});

test('keeps characters whole in a line that spans several reads', () => {
  const long = '語'.repeat(1_000_000);
  const lines = [...fileLines(fileWith(`a\n${long}\nb\n`))];
  expect(lines.map(({ text }) => (text === long ? 'long' : text))).toEqual(['a', 'long', 'b']);
  expect(lines.at(-1).end).toBe(3_000_005);
});
