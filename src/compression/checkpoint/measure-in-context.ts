import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { readContextRows } from '../../hosts/claude-code/context-rows.ts';
import { readConversation } from '../../hosts/claude-code/conversation.ts';
import type { Message } from '../../sessions/message.ts';
import { textField, toolUsesOf } from '../tool-uses.ts';
import { measureOptionsOf } from './compose.ts';
import { readingStart } from './dialogue.ts';
import { readableTranscript } from './dialogue-log.ts';
import { type Measurement, measureManifest } from './manifest.ts';
import type { Checkpoint } from './store.ts';

interface Circumstances {
  budget?: number;
  /** The compaction is not in the transcript yet, so what the host puts back is unknown and the total is an upper bound. */
  isAhead?: boolean;
}

function filesReadWhole(context: readonly Message[]): string[] {
  return toolUsesOf(context)
    .filter(({ name, input }) => name === 'Read' && input.offset === undefined && input.limit === undefined)
    .filter(({ result }) => !result.isError && !result.text.startsWith('[spillway '))
    .map(({ input }) => textField(input, 'file_path'));
}

/** What a rehydrate would add to a session, in its model's tokens, without the files put back or read since. */
export function measureInContext(
  runtime: Runtime,
  origin: Origin,
  checkpoint: Checkpoint,
  { budget, isAhead }: Circumstances,
): Measurement {
  const transcript = readableTranscript(origin);
  const rows = transcript ? readContextRows(transcript, readingStart(transcript)) : undefined;
  const options = measureOptionsOf(checkpoint, runtime);
  const present =
    transcript && rows && !isAhead
      ? [...rows.restoredFiles, ...filesReadWhole(readConversation(transcript, rows.from))]
      : [];
  return measureManifest(checkpoint, { ...options, budget: budget ?? options.budget, model: rows?.model, present });
}
