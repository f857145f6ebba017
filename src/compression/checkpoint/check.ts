import { resolve } from 'node:path';
import type { Runtime } from '../../config/runtime.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { locateSession } from '../dialogue.ts';
import { situationOf, userTextOf } from '../situation.ts';
import { guardCheckpoint, obligationsOf, type Problem } from './guard.ts';
import { type Measurement, measureManifest, measureOptionsOf } from './manifest.ts';
import { type Checkpoint, checkpointIfWhole, checkpointPaths, findCheckpoint } from './store.ts';

interface CheckResult {
  predecessor?: string;
  problems: Problem[];
  measurement: Measurement;
}

/** One of ours names its predecessor truthfully. Any other file comes after this project's newest, whatever it says. */
function predecessorOf(runtime: Runtime, { path, header }: Checkpoint): Checkpoint | undefined {
  const stored = checkpointPaths(runtime, true);
  const before = stored.includes(resolve(path)) ? header.predecessor : stored[0];
  return before ? checkpointIfWhole(runtime.home, before) : undefined;
}

/** Runs the guard on a checkpoint outside any compaction, and measures it. */
export function checkCheckpoint(runtime: SessionRuntime, checkpoint: Checkpoint, against?: string): CheckResult {
  const predecessor = against ? findCheckpoint(runtime, against) : predecessorOf(runtime, checkpoint);
  const session = checkpoint.header.session ?? predecessor?.header.session;
  const userText = session ? userTextOf(situationOf(runtime, locateSession(runtime, session), {})) : undefined;
  return {
    predecessor: predecessor?.path,
    problems: guardCheckpoint(checkpoint.sections, obligationsOf(predecessor?.sections), userText),
    measurement: measureManifest(checkpoint, measureOptionsOf(checkpoint, runtime)),
  };
}
