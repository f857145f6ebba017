import { join } from 'node:path';
import { expect, test } from 'vitest';
import { storedIds } from '../../src/artifacts/artifact-file.ts';
import { prune } from '../../src/artifacts/prune.ts';
import { isLive, noteSessionEnded } from '../../src/artifacts/session-life.ts';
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

test('a fork keeps the artifacts that its history names, from before its transcript is written until it ends', () => {
  const box = sandbox({ SPILLWAY_MAX_STORED_ARTIFACTS: '1' });
  const [first, second] = [1, 2, 3].map((age) => storeOutput(box, 'output', { at: Date.now() - 9 + age }).id);
  noteSessionEnded(box.home, 'session-a');
  const transcript = join(box.root, 'fork.jsonl');
  onLifecycle(eventFor(box, 'forked', transcript, { kind: 'session-start', source: 'resume' }), box.runtime(), {});
  expect(storedIds(box.home)).toHaveLength(3);
  box.write(transcript, `{"text":"[spillway ${first}: exit 0]"}\n{"text":"[spillway ${second}: swept]"}\n`);
  prune(box.runtime());
  expect(storedIds(box.home).sort()).toEqual([first, second].sort());
  noteSessionEnded(box.home, 'forked');
  expect(prune(box.runtime()).kept).toBe(1);
});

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
