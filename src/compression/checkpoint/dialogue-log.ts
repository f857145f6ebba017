import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { maskSecrets } from '../../rules/secrets.ts';
import type { Message } from '../../sessions/message.ts';
import { appendRecord, readLog } from '../../store/append-log.ts';
import { sessionFolder } from '../../store/layout.ts';

const MAX_LOGGED_CHARS = 20_000;
const rowSchema = z.object({
  version: z.literal(1),
  at: z.number(),
  role: z.enum(['user', 'assistant', 'summary']),
  text: z.string(),
});

const pathOf = (home: string, session: string): string => join(sessionFolder(home, session), 'dialogue.jsonl');

/** The session's transcript, if it is in the one format that we read and has been started. */
export function readableTranscript({ host, transcript }: Origin): string | undefined {
  const stats = host === 'claude-code' && transcript ? statSync(transcript, { throwIfNoEntry: false }) : undefined;
  return stats?.isFile() && stats.size > 0 ? transcript : undefined;
}

/** Where there is no transcript to read at a compaction, what a checkpoint needs is kept as it is said. */
export function logDialogue(
  runtime: Runtime,
  origin: Origin,
  role: z.infer<typeof rowSchema>['role'],
  said: string,
): void {
  const text = maskSecrets(said, runtime).text.slice(0, MAX_LOGGED_CHARS);
  appendRecord(pathOf(runtime.home, origin.session), { version: 1, at: runtime.now(), role, text });
}

export function loggedDialogue(home: string, session: string): Message[] {
  return readLog(pathOf(home, session), rowSchema).records.map(({ at, role, text }) => ({
    role: role === 'assistant' ? role : 'user',
    text,
    at,
    calls: [],
    results: [],
    isSummary: role === 'summary',
  }));
}
