import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { storedIds } from '../../src/artifacts/artifact-file.ts';
import { lineageOf } from '../../src/artifacts/lineage.ts';
import { isLive } from '../../src/artifacts/session-life.ts';
import { listSummaries } from '../../src/compression/summaries/summaries.ts';
import { lifecycleStage } from '../../src/entry/stages/lifecycle.ts';
import { withDeadline } from '../../src/pipeline/deadline.ts';
import { onLifecycle } from '../../src/pipeline/on-lifecycle.ts';
import { namesIn } from '../../src/store/files.ts';
import { sessionFolder } from '../../src/store/layout.ts';
import { workSession, writeTranscript } from '../compression/transcript.js';
import { sandbox } from '../support/sandbox.js';
import { storeOutput } from '../support/stored-output.js';

const eventFor = (box, session, transcript, more) => ({
  origin: { host: 'claude-code', session, cwd: box.project, transcript },
  can: { rewrite: 'none', replace: false, maxContextChars: 10_000 },
  ...more,
});

test('a fork comes from the session whose rows it has, and not from one that it merely quotes', async () => {
  const box = sandbox();
  const start = (session) => {
    const transcript = join(box.root, `${session}.jsonl`);
    onLifecycle(eventFor(box, session, transcript, { kind: 'session-start', source: 'resume' }), box.runtime(), {});
    return transcript;
  };
  const lineage = (session) => {
    onLifecycle(eventFor(box, session, undefined, { kind: 'turn-end' }), box.runtime(), {});
    return lineageOf(box.home, session);
  };
  const write = async (transcript, ids, text) => {
    box.write(transcript, ids.map((uuid) => `${JSON.stringify({ uuid, text })}\n`).join(''));
    await sleep(20);
  };
  await write(start('stranger'), ['x', 'y', 'z']);
  await write(start('parent'), ['a', 'b', 'c']);
  await write(start('sibling'), ['a', 'b', 'd']);
  const transcript = start('forked');
  box.write(transcript, '{"type":"mode"}\n');
  expect(lineage('forked')).toEqual(['forked']);
  await write(transcript, ['a', 'b', 'e'], readFileSync(join(box.root, 'stranger.jsonl'), 'utf8'));
  expect(lineage('forked')).toEqual(['forked', 'parent']);
  await write(start('grandchild'), ['b', 'e']);
  expect(lineage('grandchild')).toEqual(['grandchild', 'forked', 'parent']);
  expect(lineage('parent')).toEqual(['parent']);
});

test.each([{ transcript: '/nowhere/projects/app/unsaved.jsonl' }, { hostCopies: [] }])(
  'a session that the host did not save leaves nothing when it ends: %j',
  (place) => {
    const box = sandbox();
    const other = storeOutput(box, 'output', { session: 'other' });
    storeOutput(box, 'tested positive', { session: 'unsaved' });
    const end = eventFor(box, 'unsaved', undefined, { kind: 'session-end' });
    lifecycleStage({ ...end, origin: { ...end.origin, ...place } }, box.runtime());
    expect(storedIds(box.home)).toEqual([other.id]);
    expect(box.storedText()).not.toMatch(/positive|unsaved/);
  },
);

test('a session whose last hook was stopped has ended all the same, and a later session writes its summary', () => {
  const box = sandbox();
  storeOutput(box, 'output', { session: 'stopped' });
  const end = eventFor(box, 'stopped', writeTranscript(box, 'stopped', workSession()), { kind: 'session-end' });
  const endless = () => {
    for (;;);
  };
  expect(() => withDeadline(1000, () => onLifecycle(end, box.runtime(), { endless }))).toThrow('deadline');
  expect(isLive(sessionFolder(box.home, 'stopped'), Date.now())).toBe(false);

  const start = eventFor(box, 'later', undefined, { kind: 'session-start', source: 'startup' });
  lifecycleStage(start, box.runtime());
  expect(listSummaries(box.runtime())).toEqual([]);
  lifecycleStage(start, { ...box.runtime(), now: () => Date.now() + 60_000 });
  expect(listSummaries(box.runtime())).toMatchObject([{ id: 'stopped' }]);
  lifecycleStage(end, box.runtime());
  expect(namesIn(join(box.home, 'ending'))).toEqual([]);
});
