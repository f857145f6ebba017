import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { readArtifact, textOf } from '../../src/artifacts/artifact-file.ts';
import { findArtifact } from '../../src/artifacts/find.ts';
import { listArtifacts } from '../../src/artifacts/list.ts';
import { appendRecord, readLog } from '../../src/store/files.ts';
import { artifactPath, sessionFolder } from '../../src/store/layout.ts';
import { sandbox } from '../support/sandbox.js';
import { saveArtifact } from '../support/stored-output.js';

const details = (id, more) => ({
  id,
  at: 1,
  host: 'h',
  session: 'session-one',
  project: 'p',
  tool: 'Bash',
  subject: 'make',
  rule: 'r',
  summary: [],
  ...more,
});

test('any text comes back exactly', () => {
  const { home } = sandbox();
  const pieces = fc.array(fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\n', '\r\n', '"', '\\', '\ud800')));
  const property = fc.property(pieces, (parts) => {
    saveArtifact(home, details('abcdefgh'), parts.join(''));
    expect(textOf(readArtifact(home, 'abcdefgh'))).toBe(parts.join(''));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test.each(['', '\n', '\n\n', 'end'])('a text that is written in parts comes back exactly, ending in %j', (ending) => {
  const { home } = sandbox();
  const text = `${'x'.repeat(60_000)}\n`.repeat(3) + ending;
  const { lineCount } = saveArtifact(home, details('abcdefgh'), text);
  const artifact = readArtifact(home, 'abcdefgh');
  expect([textOf(artifact) === text, artifact.lines.length]).toEqual([true, lineCount]);
  expect(readFileSync(artifactPath(home, 'abcdefgh'), 'utf8').split('\n')).toHaveLength(lineCount + 2);
});

test('line N of the output is line N of the file', () => {
  const { home } = sandbox();
  saveArtifact(home, details('abcdefgh'), 'one\ntwo\nthree\n');
  expect(readFileSync(artifactPath(home, 'abcdefgh'), 'utf8').split('\n').slice(0, 3)).toEqual([
    '{"lines":["one",',
    ' "two",',
    ' "three"',
  ]);
});

test('a unique start of an id finds it, and a shared one lists the candidates', () => {
  const { home } = sandbox();
  for (const id of ['abc11111', 'abc22222']) saveArtifact(home, details(id), id);
  expect(findArtifact(home, 'ABC2').lines).toEqual(['abc22222']);
  expect(() => findArtifact(home, 'abc')).toThrow('abc starts 2 ids (abc11111, abc22222)');
});

test('no id, link or session name leads out of the store', () => {
  const box = sandbox();
  saveArtifact(box.home, details('abcdefgh'), 'inside');
  symlinkSync(box.write(join(box.root, 'outside.json'), '{}'), artifactPath(box.home, 'linked00'));
  expect(() => findArtifact(box.home, 'linked00')).toThrow('is a link or a folder');
  expect(() => findArtifact(box.home, '../../outside')).toThrow('is not an artifact id');
  for (const session of ['../../..', '/etc', 'C:\\x', '', '.', 'nul']) {
    expect(join(sessionFolder(box.home, session), '..')).toBe(join(box.home, 'sessions'));
  }
  expect(sessionFolder(box.home, 'Session-A').toLowerCase()).not.toBe(sessionFolder(box.home, 'session-a'));
});

test('a listing is newest first across sessions', () => {
  const { home } = sandbox();
  const now = Date.now();
  for (const [id, age, session] of [
    ['aaaaaaaa', 3, 'first'],
    ['bbbbbbbb', 2, 'second'],
    ['cccccccc', 1, 'first'],
  ]) {
    saveArtifact(home, details(id, { at: now - age, session }), id);
  }
  expect(listArtifacts(home).map(({ id }) => id)).toEqual(['cccccccc', 'bbbbbbbb', 'aaaaaaaa']);
  expect(listArtifacts(home, { limit: 2 }).map(({ id }) => id)).toEqual(['cccccccc', 'bbbbbbbb']);
});

test('a torn line does not take the next record with it', () => {
  const box = sandbox();
  const log = box.write(join(box.root, 'log.jsonl'), '\n{"n":1}\n\n{"n":');
  appendRecord(log, { n: 3 });
  expect(readLog(log, z.object({ n: z.number() }))).toEqual({ records: [{ n: 1 }, { n: 3 }], skipped: 1 });
});
