import { join } from 'node:path';
import { expect, test } from 'vitest';
import { storedIds } from '../../src/artifacts/artifact-file.ts';
import { sessionReach } from '../../src/artifacts/reach.ts';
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

test('a fork comes from the sessions that its history names, once its transcript is written', () => {
  const box = sandbox();
  const [parents, terminals] = ['parent', 'terminal-2026-01-01'].map(
    (session) => storeOutput(box, 'x', { session }).id,
  );
  const transcript = join(box.root, 'fork.jsonl');
  const start = eventFor(box, 'forked', transcript, { kind: 'session-start', source: 'resume' });
  onLifecycle(start, box.runtime(), {});
  expect(sessionReach(box, 'forked').sessions).toEqual(['forked']);
  box.write(transcript, `{"text":"[spillway ${parents}: exit 0]"}\n{"text":"[spillway ${terminals}: exit 0]"}\n`);
  expect(sessionReach(box, 'forked').sessions).toEqual(['forked', 'parent']);
  // What it prints or is shown later makes no parent, even after a resume.
  box.write(transcript, `[spillway ${storeOutput(box, 'x', { session: 'other' }).id}: exit 0]`);
  onLifecycle(start, box.runtime(), {});
  expect(sessionReach(box, 'forked').sessions).toEqual(['forked', 'parent']);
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
