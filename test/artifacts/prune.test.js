import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { storedIds } from '../../src/artifacts/artifact-file.ts';
import { findArtifact } from '../../src/artifacts/find.ts';
import { sessionArtifacts } from '../../src/artifacts/index-log.ts';
import { lineageOf, noteFork, noteParent } from '../../src/artifacts/lineage.ts';
import { prune, removeGoneSessions } from '../../src/artifacts/prune.ts';
import { searchArtifacts } from '../../src/artifacts/search.ts';
import { keepWithSession, noteSessionActive, noteSessionEnded } from '../../src/artifacts/session-life.ts';
import { readState, updateState } from '../../src/compression/session-state.ts';
import { DAY_MS, HOUR_MS } from '../../src/core/time.ts';
import { onLifecycle } from '../../src/pipeline/on-lifecycle.ts';
import { sessionFolder, sessionsFolder } from '../../src/store/layout.ts';
import { recordInLedger } from '../../src/store/ledger.ts';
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
  noteSessionEnded(box.home, { session: 'ended-session' });
  expect(prune(later(box, 6 * HOUR_MS, { maxStoredArtifacts: 10 }))).toMatchObject({ removed: 290, kept: 11, live: 1 });
  expect(storedIds(box.home).sort()).toEqual([...others.slice(-10), mine]);
});

test('a pruned id and an unknown id get different, final answers', () => {
  const box = sandbox();
  const [id] = fill(box.home, 'some-session', 1);
  prune(later(box, 31 * DAY_MS));
  expect(existsSync(sessionFolder(box.home, 'some-session'))).toBe(false);
  expect(() => findArtifact(box.home, id)).toThrow(/was pruned on .* and cannot be restored/);
  expect(() => findArtifact(box.home, 'zzzzzzzz')).toThrow('There is no artifact zzzzzzzz');
});

test('a resumed session is live again, however old', () => {
  const box = sandbox();
  const ids = fill(box.home, 'some-session', 2);
  noteSessionEnded(box.home, { session: 'some-session' });
  const runtime = later(box, 40 * DAY_MS);
  noteSessionActive(box.home, { session: 'some-session' }, runtime.now());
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

/** A session that has ended, whose transcript the host keeps. */
function saved(box, session, ...texts) {
  const transcript = box.write(join(box.root, 'host/projects/app', `${session}.jsonl`), '');
  const ids = texts.map((text) => storeOutput(box, text, { session }).id);
  noteSessionEnded(box.home, { session, transcript });
  return { session, transcript, ids };
}

test.each([{}, { maxStoredArtifacts: 1 }])('a session that can be resumed loses nothing to age or count: %j', (set) => {
  const box = sandbox();
  const { transcript } = saved(box, 'first', 'a', 'b', 'c');
  expect(prune(later(box, 400 * DAY_MS, set))).toMatchObject({ removed: 0, resumable: 3 });
  renameSync(transcript, box.write(join(box.root, 'host/projects/moved/first.jsonl'), ''));
  expect(prune(later(box, 400 * DAY_MS, set)).removed).toBe(0);
});

test('when space is short the largest go first, and a live session’s bulk costs the others nothing', () => {
  const box = sandbox();
  const { ids } = saved(box, 'first', 'small', 'x'.repeat(700_000), 'x'.repeat(600_000));
  const live = storeOutput(box, 'x'.repeat(2_000_000), { session: 'running' });
  prune(box.runtime({ maxStoreMegabytes: 1 }));
  expect(storedIds(box.home).sort()).toEqual([ids[0], ids[2], live.id].sort());
});

test('what we made of a session goes with its transcript, and what the user saved over it stays', async () => {
  const box = sandbox();
  const origin = saved(box, 'first', 'the patient tested positive');
  const [unasked, savedOver] = ['a', 'b'].map((name) =>
    box.write(join(box.home, `projects/p/${name}.json`), 'positive'),
  );
  for (const path of [unasked, savedOver]) keepWithSession(box.home, origin, path);
  box.write(savedOver, 'mine');
  await searchArtifacts(box.runtime(), 'patient');
  removeGoneSessions(box.runtime());
  expect(existsSync(unasked)).toBe(true);
  rmSync(origin.transcript);
  removeGoneSessions(box.runtime());
  expect(box.storedText()).not.toMatch(/positive|first/);
  expect(existsSync(savedOver)).toBe(true);
});

test('a session that came from a deleted one keeps its artifacts for as long as it can be resumed itself', () => {
  const box = sandbox();
  const [parent, child] = [saved(box, 'parent', 'output'), saved(box, 'child')];
  noteParent(box.home, 'child', 'parent');
  rmSync(parent.transcript);
  expect(prune(later(box, 400 * DAY_MS)).kept).toBe(1);
  rmSync(child.transcript);
  expect(prune(box.runtime()).kept).toBe(0);
});

test.each([
  ['is not there', 'host', () => {}],
  ['is an empty mount point', 'host', (path) => mkdirSync(path)],
  ['has an empty mount point for its projects', 'host/projects', (path) => mkdirSync(path)],
  ['links its projects to a missing disk', 'host/projects', (path) => symlinkSync(`${path}-missing`, path)],
  ['links one project to a missing disk', 'host/projects/app', (path) => symlinkSync(`${path}-missing`, path)],
])('while the host’s folder %s, an old session is kept for the age limit from then on', (_how, name, replace) => {
  const box = sandbox();
  saved(box, 'first', 'output');
  const [folder, disk] = [join(box.root, name), join(box.root, 'disk')];
  const unmount = () => [renameSync(folder, disk), replace(folder)];
  const keptAfter = (days) => prune(later(box, days * DAY_MS)).kept;
  unmount();
  expect([keptAfter(100), keptAfter(129)]).toEqual([1, 1]);
  rmSync(folder, { recursive: true, force: true });
  renameSync(disk, folder);
  expect(keptAfter(140)).toBe(1);
  unmount();
  expect([keptAfter(200), keptAfter(231)]).toEqual([1, 0]);
});

test('a session on a disk that is not mounted is kept, though the host has written a new one in its place', () => {
  const box = sandbox();
  const [{ transcript }] = [saved(box, 'first', 'output'), saved(box, 'next')];
  const record = join(sessionFolder(box.home, 'first'), 'session.json');
  const noted = JSON.parse(readFileSync(record, 'utf8'));
  rmSync(transcript);
  expect(prune(box.runtime(), true).kept).toBe(0);
  box.write(record, JSON.stringify({ ...noted, device: noted.device + 1 }));
  expect(prune(later(box, 2 * DAY_MS))).toMatchObject({ removed: 0, resumable: 1 });
});

test.each([
  ['goes if the host saved none of it', { isSaved: false, wasLive: false }, 1],
  ['stays if the host saved it', { isSaved: true, wasLive: false }, 2],
  ['stays if another run may have stored it', { isSaved: false, wasLive: true }, 2],
])('what a resumed run stored %s', (_how, { isSaved, wasLive }, left) => {
  const box = sandbox();
  const { session, transcript } = saved(box, 'first', 'output');
  const origin = { host: 'test', session, cwd: box.project, transcript };
  const tell = (event, ms) => onLifecycle({ ...event, origin, can: {} }, later(box, ms), {});
  const keep = (name, ms) => {
    const path = box.write(join(box.home, name), name);
    utimesSync(path, new Date(), new Date(Date.now() + ms));
    keepWithSession(box.home, origin, path);
    updateState(box.home, session, { checkpoint: path });
    return path;
  };
  box.write(transcript, 'earlier rows\n');
  const earlier = keep('earlier.md', 0);
  if (wasLive) noteSessionActive(box.home, origin, Date.now());
  tell({ kind: 'session-start', source: 'resume' }, 1000);
  storeOutput(box, 'a side question', { session, subject: 'cat side', at: Date.now() + 2000 });
  const made = keep('made.md', 2000);
  if (isSaved) box.write(transcript, 'earlier rows\nand more\n');
  tell({ kind: 'session-end' }, 3000);
  const counts = [storedIds(box.home), sessionArtifacts(box.home, session), [earlier, made].filter(existsSync)];
  expect(counts.map(({ length }) => length)).toEqual([left, left, left]);
  expect(readState(box.home, session).checkpoint).toBe(left === 1 ? earlier : made);
});

test('a transcript that was moved to another of the host’s folders is still there', () => {
  const box = sandbox();
  const { transcript } = saved(box, 'first', 'output');
  renameSync(transcript, box.write(join(box.root, 'work/projects/app/first.jsonl'), ''));
  noteSessionActive(box.home, { session: 'next', transcript: join(box.root, 'work/projects/app/next.jsonl') }, 0);
  expect(prune(box.runtime())).toMatchObject({ removed: 0, resumable: 1 });
});

test.each([[[]], [['unwritten.jsonl']]])(
  'a saved session outlasts a run of it whose host names %j as its copies',
  (names) => {
    const box = sandbox();
    const hostCopies = names.map((name) => join(box.root, 'host/projects/app', name));
    const { session, transcript } = saved(box, 'first', 'output');
    noteSessionActive(box.home, { session, hostCopies }, Date.now());
    noteSessionEnded(box.home, { session, hostCopies });
    expect(prune(box.runtime())).toMatchObject({ removed: 0, resumable: 1 });
    rmSync(transcript);
    expect(prune(box.runtime()).kept).toBe(0);
  },
);

test('a fork finds a parent that was moved, among sessions that another host keeps as folders', () => {
  const box = sandbox();
  const row = '{"parentUuid":null,"uuid":"row-1","timestamp":"2020-01-01T00:00:00Z"}\n';
  const hostCopies = [dirname(box.write(join(box.root, 'share/data/other/sessions.db'), ''))];
  noteSessionEnded(box.home, { session: 'other', hostCopies });
  const { transcript } = saved(box, 'parent', 'output');
  renameSync(box.write(transcript, row), box.write(join(box.root, 'host/projects/moved/parent.jsonl'), ''));
  const fork = box.write(join(box.root, 'host/projects/moved/forked.jsonl'), row);
  noteFork(box.home, 'forked', fork);
  noteSessionActive(box.home, { session: 'forked', transcript: fork }, Date.now());
  prune(box.runtime());
  expect(lineageOf(box.home, 'forked')).toEqual(['forked', 'parent']);
});

test('an earlier release’s session is kept while the transcript in its ledger rows is there', () => {
  const box = sandbox();
  const [kept, deleted] = ['first', 'second'].map((session) => {
    const origin = saved(box, session, 'output');
    rmSync(join(sessionFolder(box.home, session), 'session.json'));
    recordInLedger(box.runtime(), origin, { op: 'sweep', baseline: 1, returned: 0 });
    return origin;
  });
  rmSync(deleted.transcript);
  expect(prune(box.runtime()).kept).toBe(2);
  prune(later(box, 31 * DAY_MS));
  expect(storedIds(box.home)).toEqual(kept.ids);
});

test('in a home that was in use before, only what we wrote is removed', () => {
  const box = sandbox();
  const names = ['sessions/workshop/notes.md', 'sessions/talks/index.jsonl', 'sessions/talks/session.json'];
  names.push('artifacts/manifest.json', 'artifacts/upload.tmp/part', 'artifacts/a.tmp', 'faults/2020-01-01.jsonl');
  const theirs = names.map((name) => box.write(join(box.home, name), '{"version":1,"session":"keynote","copies":[]}'));
  const ours = [
    'sessions/earlier/dialogue.jsonl',
    'artifacts/abcd1234.json.77-k3v9.tmp',
    'faults/2020-01-02.jsonl',
  ].map((name) => box.write(join(box.home, name), '{"version":1,"at":1}'));
  prune(later(box, 40 * DAY_MS));
  expect([...theirs, ...ours].filter(existsSync)).toEqual(theirs);
});
