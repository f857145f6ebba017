import { statSync } from 'node:fs';
import type { Runtime } from '../../config/runtime.ts';
import type { FeatureHandler } from '../../core/contribution.ts';
import type { Message } from '../../core/conversation.ts';
import type { SessionEndEvent } from '../../core/events.ts';
import { readConversation } from '../../hosts/claude-code/conversation.ts';
import { writeSummary } from '../summaries.ts';
import { draftSession, finishSummary } from '../summarise.ts';

/** The host gives this hook about a second, so only the end of a larger transcript is read. */
const MAX_READ_BYTES = 16_000_000;

function latestMessagesIn(transcript: string): Message[] {
  const stats = statSync(transcript, { throwIfNoEntry: false });
  return stats?.isFile() ? readConversation(transcript, Math.max(0, stats.size - MAX_READ_BYTES)) : [];
}

export const handle: FeatureHandler<SessionEndEvent, Runtime> = ({ origin }, runtime) => {
  const { settings } = runtime;
  if (!settings['compression.auto'] || !origin.transcript) return undefined;
  const draft = draftSession(settings, { id: origin.session, messages: latestMessagesIn(origin.transcript) });
  if (draft.originalTokens > settings['compression.threshold'] && draft.body !== '') {
    writeSummary(runtime, finishSummary(runtime, draft));
  }
  return undefined;
};
