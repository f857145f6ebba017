import { statSync } from 'node:fs';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { readConversation } from '../../hosts/claude-code/conversation.ts';
import { maskSecrets } from '../../rules/secrets.ts';
import type { Message } from '../../sessions/message.ts';
import { loggedDialogue, readableTranscript } from './dialogue-log.ts';

/** Of a larger transcript only the end is read. Older rules are in the previous checkpoint. */
const MAX_READ_BYTES = 48_000_000;

export function readingStart(transcript: string): number {
  return Math.max(0, statSync(transcript).size - MAX_READ_BYTES);
}

/** The whole session across its compactions, with the secrets in what was said masked. */
export function readDialogue(runtime: Runtime, origin: Origin): Message[] {
  const transcript = readableTranscript(origin);
  const recorded = transcript ? readConversation(transcript, readingStart(transcript)) : [];
  if (recorded.length === 0) return loggedDialogue(runtime.home, origin.session);
  return recorded.map((message) =>
    message.text === '' ? message : { ...message, text: maskSecrets(message.text, runtime).text },
  );
}

/** Whether a person typed this, and not as a slash command. */
export function isTyped({ role, text, isSummary }: Message): boolean {
  return role === 'user' && text !== '' && !isSummary && !/^\/[\w:-]+(?:\s|$)/.test(text);
}
