import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { readContextRows } from '../../hosts/claude-code/context-rows.ts';
import { measureOptionsOf } from './compose.ts';
import { readingStart } from './dialogue.ts';
import { readableTranscript } from './dialogue-log.ts';
import { type Measurement, measureManifest } from './manifest.ts';
import type { Checkpoint } from './store.ts';

interface Circumstances {
  budget?: number;
  /** Files that the agent has read since the compaction. */
  alsoPresent?: readonly string[];
  /** The compaction is not in the transcript yet, so what the host puts back is unknown and the total is an upper bound. */
  isAhead?: boolean;
}

/** What a rehydrate would add to a session, in its model's tokens, without the files that the host put back. */
export function measureInContext(
  runtime: Runtime,
  origin: Origin,
  checkpoint: Checkpoint,
  { budget, alsoPresent = [], isAhead }: Circumstances,
): Measurement {
  const transcript = readableTranscript(origin);
  const rows = transcript ? readContextRows(transcript, readingStart(transcript)) : undefined;
  const options = measureOptionsOf(checkpoint, runtime);
  const present = isAhead ? [] : [...(rows?.restoredFiles ?? []), ...alsoPresent];
  return measureManifest(checkpoint, { ...options, budget: budget ?? options.budget, model: rows?.model, present });
}
