import { appendFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MAX_OUTPUT_BYTES } from '../../src/core/limits.ts';
import { readOutputFile } from '../../src/store/output-file.ts';
import { sandbox } from '../support/sandbox.js';

test('of 2 GB of output only both ends are loaded, and the text says so', () => {
  const { write, root } = sandbox();
  const path = write(join(root, 'output'), 'first line\n');
  truncateSync(path, 2 ** 31);
  appendFileSync(path, '\nlast line\n');
  const { text, partial } = readOutputFile(path);
  expect(text.length).toBeLessThan(MAX_OUTPUT_BYTES + 200);
  expect([text.slice(0, 11), text.slice(-10)]).toEqual(['first line\n', 'last line\n']);
  expect(partial).toBe('over the size limit of 64 MB, so the middle is not stored');
  expect(text.includes(`\n[spillway: ${partial}]\n`)).toBe(true);
});
