import { resolve } from 'node:path';
import type { Runtime } from '../../config/runtime.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { despiteFaults } from '../../store/faults.ts';
import { locateSession } from '../dialogue.ts';
import { situationOf, userTextOf } from '../situation.ts';
import { guardCheckpoint, obligationsOf, type Problem } from './guard.ts';
import { type Measurement, measureManifest, measureOptionsOf } from './manifest.ts';
import { type Checkpoint, checkpointPaths, findCheckpoint, readCheckpoint } from './store.ts';

interface CheckResult {
  predecessor?: string;
  problems: Problem[];
  measurement: Measurement;
}

/** One of ours names its predecessor truthfully. Any other file comes after this project's newest, whatever it says. */
function predecessorPath(runtime: Runtime, { path, header }: Checkpoint): string | undefined {
  const stored = checkpointPaths(runtime, true);
  return stored.includes(resolve(path)) ? header.predecessor : stored[0];
}

/** Runs the guard on a checkpoint outside any compaction, and measures it. */
export function checkCheckpoint(runtime: SessionRuntime, checkpoint: Checkpoint, against?: string): CheckResult {
  const path = predecessorPath(runtime, checkpoint);
  const found = (): Checkpoint | undefined => (path ? readCheckpoint(path) : undefined);
  const predecessor = against ? findCheckpoint(runtime, against) : despiteFaults(runtime.home, 'checkpoint', found);
  const session = checkpoint.header.session ?? predecessor?.header.session;
  const userText = session ? userTextOf(situationOf(runtime, locateSession(runtime, session), {})) : undefined;
  return {
    predecessor: predecessor?.path,
    problems: guardCheckpoint(checkpoint.sections, obligationsOf(predecessor?.sections), userText),
    measurement: measureManifest(checkpoint, measureOptionsOf(checkpoint, runtime)),
  };
}
