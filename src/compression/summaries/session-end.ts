import { statSync } from 'node:fs';
import type { FeatureHandler, SessionEndEvent } from '../../core/events.ts';
import { UserError } from '../../core/user-error.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { liveConversation } from '../../sessions/thread.ts';
import { writeUnaskedSummary } from './summaries.ts';
import { draftSession, finishSummary } from './summarise.ts';

/** The host gives this hook about a second, so only the end of a larger transcript is read. */
const MAX_READ_BYTES = 16_000_000;
const PARTIAL_NOTE = 'This covers only the last part of a very long session.\n';

export const handle: FeatureHandler<SessionEndEvent, SessionRuntime> = ({ origin }, runtime) => {
  const { session, transcript } = origin;
  const { settings, reader } = runtime;
  if (!settings['compression.auto'] || !transcript || !reader) return;
  const stats = statSync(transcript, { throwIfNoEntry: false });
  if (!stats?.isFile()) return;
  const from = Math.max(0, stats.size - MAX_READ_BYTES);
  const draft = draftSession(runtime, { id: session, messages: liveConversation(reader.read(transcript, from)) });
  if (draft.originalTokens <= settings['compression.threshold']) return;
  const body = from > 0 ? PARTIAL_NOTE + draft.body : draft.body;
  try {
    writeUnaskedSummary(runtime, origin, finishSummary(runtime, { ...draft, body }));
  } catch (error) {
    // Nobody asked for this summary, so its being refused is no fault.
    if (!(error instanceof UserError)) throw error;
  }
};
