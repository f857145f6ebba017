import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { storedIds } from '../../src/artifacts/artifact-file.ts';
import { findArtifact } from '../../src/artifacts/find.ts';
import { prune } from '../../src/artifacts/prune.ts';
import { noteSessionActive, noteSessionEnded } from '../../src/artifacts/session-life.ts';
import { DAY_MS, HOUR_MS } from '../../src/core/time.ts';
import { sessionFolder, sessionsFolder } from '../../src/store/layout.ts';
import { sandbox } from '../support/sandbox.js';
import { saveArtifact, storeOutput } from '../support/stored-output.js';

function fill(home, session, count, text = 'output') {
  return Array.from({ length: count }, (_, at) => {
    const id = `${session.slice(0, 4)}${String(at).padStart(4, '0')}`;
    const details = {
      id,
      at: Date.now() + at,
      host: 'h',
      session,
      project: 'p',
      tool: 'Bash',
      subject: 'make',
      rule: 'r',
      summary: [],
    };
    return saveArtifact(home, details, text).id;
  });
}

const later = (box, ms, settings) => ({ ...box.runtime(settings), now: () => Date.now() + ms });

test('a live session keeps its artifact through six hours and 300 newer ones', () => {
  const box = sandbox();
  const [mine] = fill(box.home, 'live-session', 1);
  const others = fill(box.home, 'ended-session', 300);
  noteSessionEnded(box.home, 'ended-session');
  expect(prune(later(box, 6 * HOUR_MS, { maxStoredArtifacts: 10 }))).toMatchObject({ removed: 291, kept: 10, live: 1 });
  expect(storedIds(box.home).sort()).toEqual([...others.slice(-9), mine]);
});

test('a pruned id and an unknown id get different, final answers', () => {
  const box = sandbox();
  const [id] = fill(box.home, 'some-session', 1);
  prune(later(box, 31 * DAY_MS));
  expect(existsSync(sessionFolder(box.home, 'some-session'))).toBe(false);
  expect(() => findArtifact(box.home, id)).toThrow(/was pruned on .* and cannot be restored/);
  expect(() => findArtifact(box.home, 'zzzzzzzz')).toThrow('There is no artifact zzzzzzzz');
});

test('the size limit removes the oldest first', () => {
  const box = sandbox();
  const ids = fill(box.home, 'some-session', 4, 'x'.repeat(400_000));
  prune(later(box, 2 * DAY_MS, { maxStoreMegabytes: 1 }));
  expect(storedIds(box.home).sort()).toEqual(ids.slice(2));
});

test('a resumed session is live again, however old', () => {
  const box = sandbox();
  const ids = fill(box.home, 'some-session', 2);
  noteSessionEnded(box.home, 'some-session');
  const runtime = later(box, 40 * DAY_MS);
  noteSessionActive(box.home, 'some-session', runtime.now());
  prune(runtime);
  expect(storedIds(box.home).sort()).toEqual(ids);
});

test('a dry run removes nothing', () => {
  const box = sandbox();
  fill(box.home, 'some-session', 2);
  expect(prune(later(box, 40 * DAY_MS), true).removed).toBe(2);
  expect(storedIds(box.home)).toHaveLength(2);
});

test('a stray file among the sessions neither stops pruning nor is removed', () => {
  const box = sandbox();
  fill(box.home, 'some-session', 2);
  const stray = box.write(join(sessionsFolder(box.home), 'desktop.ini'), '');
  expect(prune(later(box, 40 * DAY_MS)).removed).toBe(2);
  expect(existsSync(stray)).toBe(true);
});

test('what a sweep stored counts towards the number of artifacts only when the user set that number', () => {
  const box = sandbox();
  const swept = [1, 2, 3].map(() => storeOutput(box, 'old result', { rule: 'sweep', at: Date.now() - 1000 }).id);
  const [, newest] = fill(box.home, 'session-a', 2);
  noteSessionEnded(box.home, 'session-a');
  const runtime = box.runtime();
  prune({ ...runtime, settings: { ...runtime.settings, maxStoredArtifacts: 1 } });
  expect(storedIds(box.home).sort()).toEqual([...swept, newest].sort());
  expect(prune(box.runtime({ maxStoredArtifacts: 1 })).kept).toBe(1);
});
