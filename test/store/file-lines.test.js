import { join } from 'node:path';
import { expect, test } from 'vitest';
import { byteLines, fileLines } from '../../src/store/file-lines.ts';
import { sandbox } from '../support/sandbox.js';

function fileWith(content) {
  const box = sandbox();
  return box.write(join(box.root, 'log.jsonl'), content);
}

test('gives each line with its newline, so that an unfinished last line can be told', () => {
  expect([...fileLines(fileWith('é\n\nlast'))]).toEqual(['é\n', '\n', 'last']);
  expect([...byteLines(fileWith('é\n\nlast'))].map((line) => line.length)).toEqual([3, 1, 4]);
});

test('goes on from the end of an earlier line, and gives nothing past the end of the file', () => {
  const path = fileWith('one\ntwo\n');
  expect([...fileLines(path, 4)]).toEqual(['two\n']);
  expect([...fileLines(path, 99)]).toEqual([]);
});

test('keeps characters whole in a line that spans several reads', () => {
  const long = `${'語'.repeat(1_000_000)}\n`;
  const lines = [...fileLines(fileWith(`a\n${long}b\n`))];
  expect(lines.map((line) => (line === long ? 'long' : line))).toEqual(['a\n', 'long', 'b\n']);
});
