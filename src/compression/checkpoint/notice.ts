import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { describeMeasurement } from './manifest.ts';
import { measureInContext } from './measure-in-context.ts';
import type { Checkpoint } from './store.ts';

function authorOf({ writer, fallback }: Checkpoint['header']): string {
  if (writer === 'fork') return 'written by a fork of the session';
  if (writer === 'save') return 'as saved';
  return fallback ? `written without a model, as the fork failed: ${fallback}` : 'written without a model';
}

/** Tells the user where the checkpoint is, and what reading it back would cost. */
export function checkpointNotice(runtime: Runtime, origin: Origin, checkpoint: Checkpoint, isAhead: boolean): string {
  return [
    `Checkpoint (${authorOf(checkpoint.header)}): ${checkpoint.path}`,
    describeMeasurement(measureInContext(runtime, origin, checkpoint, { isAhead })),
    'Send /spillway:rehydrate for that, or carry on from the summary.',
  ].join('\n');
}
