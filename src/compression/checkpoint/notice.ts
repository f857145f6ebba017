import type { Origin } from '../../core/events.ts';
import { openingMarker } from '../../core/marker.ts';
import type { Message } from '../../sessions/message.ts';
import type { SessionRuntime, Transcript } from '../../sessions/reader.ts';
import { presentContext } from '../../sessions/thread.ts';
import { readSession } from '../dialogue.ts';
import { toolUsesOf } from '../tool-uses.ts';
import {
  describeMeasurement,
  type Measurement,
  type MeasureOptions,
  measureManifest,
  measureOptionsOf,
} from './manifest.ts';
import type { Checkpoint } from './store.ts';

function filesReadWhole(context: readonly Message[]): string[] {
  return toolUsesOf(context).flatMap(({ kind, isRanged, path, result }) =>
    kind === 'read' && !isRanged && path && !result.isError && !openingMarker(result.text) ? path : [],
  );
}

/** What a rehydrate would add to a session, in its model's tokens, without the files put back or read since. */
export function measureInContext(
  runtime: SessionRuntime,
  transcript: Transcript | undefined,
  checkpoint: Checkpoint,
  { budget, present }: Partial<MeasureOptions> = {},
): Measurement {
  const { messages = [], compaction, model } = transcript ? presentContext(transcript) : {};
  const options = measureOptionsOf(checkpoint, runtime);
  present ??= [...(compaction?.restoredFiles ?? []), ...filesReadWhole(messages)];
  return measureManifest(checkpoint, { ...options, budget: budget ?? options.budget, model, present });
}

function authorOf({ writer, fallback }: Checkpoint['header']): string {
  if (writer === 'fork') return 'written by a fork of the session';
  if (writer === 'save') return 'as saved';
  return fallback ? `written without a model, as the fork failed: ${fallback}` : 'written without a model';
}

/** Tells the user where the checkpoint is, and what reading it back would cost. Hosts show a notice on one line. */
export function checkpointNotice(runtime: SessionRuntime, origin: Origin, checkpoint: Checkpoint): string {
  const measurement = measureInContext(runtime, readSession(runtime, origin), checkpoint);
  const cost = describeMeasurement(measurement)
    .replace(/\.?(?:\n|$)/g, '. ')
    .replace(/(?:\. )+$/, '.');
  return `Checkpoint (${authorOf(checkpoint.header)}): ${checkpoint.path} · ${cost} Send /spillway:rehydrate for that, or carry on from the summary.`;
}
