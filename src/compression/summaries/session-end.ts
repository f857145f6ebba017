import type { FeatureHandler, SessionEndEvent } from '../../core/events.ts';
import { UserError } from '../../core/user-error.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { liveConversation } from '../../sessions/thread.ts';
import { readSession, transcriptBytes } from '../dialogue.ts';
import { writeUnaskedSummary } from './summaries.ts';
import { draftSession, finishSummary } from './summarise.ts';

/** The host gives this hook about a second, so only the end of a larger transcript is read. */
const MAX_READ_BYTES = 16_000_000;
const PARTIAL_NOTE = 'This covers only the last part of a very long session.\n';

export const handle: FeatureHandler<SessionEndEvent, SessionRuntime> = ({ origin }, runtime) => {
  const { settings } = runtime;
  const transcript = settings['compression.auto'] ? readSession(runtime, origin, MAX_READ_BYTES) : undefined;
  if (!transcript) return;
  const draft = draftSession(runtime, { id: origin.session, messages: liveConversation(transcript) });
  if (draft.originalTokens <= settings['compression.threshold']) return;
  const body = transcriptBytes(runtime, origin) > MAX_READ_BYTES ? PARTIAL_NOTE + draft.body : draft.body;
  try {
    writeUnaskedSummary(runtime, origin, finishSummary(runtime, { ...draft, body }));
  } catch (error) {
    // Nobody asked for this summary, so its being refused is no fault.
    if (!(error instanceof UserError)) throw error;
  }
};
