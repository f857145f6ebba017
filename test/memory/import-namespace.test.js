import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportNamespace } from '../../src/memory/export-format.ts';
import { importNamespace } from '../../src/memory/import-namespace.ts';
import { getMemory } from '../../src/memory/memories.ts';
import { saveMemory } from '../../src/memory/save-memory.ts';
import { sandbox } from '../support/sandbox.js';

const stamps = {
  id: 'x1',
  namespace: 'shop',
  createdAt: '2026-04-01T10:00:00.000Z',
  updatedAt: '2026-04-23T16:54:04.000Z',
};
const memory = {
  ...stamps,
  key: 'api-base',
  content: 'Use v2',
  tags: ['api'],
  priority: 'critical',
  tokenCount: 3,
  hash: 'h',
};
const skill = {
  ...stamps,
  name: 'debug',
  description: null,
  template: 'Debug {{x}}',
  tags: [],
  tokenCount: 4,
  usageCount: 0,
};
const summary = {
  ...stamps,
  sessionId: 's-1',
  scope: 'session',
  title: 'Monday',
  content: 'Chose v2.',
  originalTokenCount: 900,
};
const TOKENSMITH = {
  version: 1,
  exportedAt: stamps.updatedAt,
  namespace: 'shop',
  memories: [memory],
  skills: [skill],
  summaries: [summary],
};

function importer() {
  const box = sandbox();
  const runtime = { ...box.runtime(), now: () => 0 };
  const load = (file, overwrite = false) => {
    const path = box.write(join(box.root, 'mes données.json'), typeof file === 'string' ? file : JSON.stringify(file));
    return importNamespace(runtime, path, 'project', overwrite);
  };
  return { box, runtime, load, contents: () => exportNamespace(runtime, 'project') };
}

test('a TokenSmith export comes in whole, and a second time changes nothing', () => {
  const { runtime, load, contents } = importer();
  expect(load(TOKENSMITH)).toEqual({ memories: 1, skills: 1, summaries: 1, skipped: 0 });
  expect(getMemory(runtime, 'api-base')).toMatchObject({
    priority: 'critical',
    tags: ['api'],
    updatedAt: Date.parse(stamps.updatedAt),
  });
  const once = contents();
  expect(load(TOKENSMITH)).toEqual({ memories: 0, skills: 0, summaries: 0, skipped: 3 });
  load(TOKENSMITH, true);
  expect(contents()).toEqual(once);
});

test('our own export comes back the same, also with a byte-order mark, CRLF and a comment', () => {
  const [from, to] = [importer(), importer()];
  from.load(TOKENSMITH);
  to.load(`\ufeff// backup\r\n${JSON.stringify(from.contents(), null, 2).replaceAll('\n', '\r\n')}`);
  expect(to.contents()).toEqual(from.contents());
});

test('what is here stays, unless it is to be overwritten', () => {
  const { runtime, load } = importer();
  saveMemory(runtime, { key: 'api-base', content: 'mine' });
  load(TOKENSMITH);
  expect(getMemory(runtime, 'api-base').content).toBe('mine');
  load(TOKENSMITH, true);
  expect(getMemory(runtime, 'api-base').content).toBe('Use v2');
});

test.each([
  [{ version: 2 }, 'version must be 1, not 2'],
  [
    { memories: [memory, { ...memory, key: 'b', priority: 'high' }] },
    'memories[1].priority must be critical or normal or archive',
  ],
  [{ memories: [memory, { key: 'b' }] }, 'memories[1].content must be text, but is missing'],
  [{ memories: [{ ...memory, updatedAt: '01/02/2026' }] }, 'updatedAt must be a date'],
  [{ memories: [memory, memory] }, '"api-base" stands twice'],
  [
    {
      skills: [
        { ...skill, template: 'new' },
        { ...skill, name: 'added' },
        { ...skill, name: '../x' },
      ],
    },
    'cannot name a skill',
  ],
])('a bad export changes nothing, and its fault is named (%#)', (change, cause) => {
  const { load, contents } = importer();
  load({ version: 1, memories: [], skills: [skill] });
  const before = contents();
  expect(() => load({ ...TOKENSMITH, ...change }, true)).toThrow(cause);
  expect(contents()).toEqual(before);
});

test('secrets are masked on the way in', () => {
  const { box, load } = importer();
  const content = 'postgres://app:canary-7@db.invalid/x';
  load({ ...TOKENSMITH, memories: [{ ...memory, content }], summaries: [{ ...summary, content, title: content }] });
  expect(box.storedText()).not.toContain('canary-7');
});
