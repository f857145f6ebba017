import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../config/runtime.ts';
import type { Origin } from '../core/events.ts';
import { UserError } from '../core/user-error.ts';
import { maskSecrets } from '../rules/secrets.ts';
import { emptyMessage, type Message } from '../sessions/message.ts';
import { findTranscripts, type SessionRuntime, type Transcript, transcriptStats } from '../sessions/reader.ts';
import { liveConversation } from '../sessions/thread.ts';
import { appendRecord, readLog } from '../store/files.ts';
import { sessionFolder } from '../store/layout.ts';
import { readState } from './session-state.ts';

/** Of a larger transcript only the end is read. */
const MAX_READ_BYTES = 48_000_000;
const MAX_LOGGED_CHARS = 200_000;
const rowSchema = z.object({
  version: z.literal(1),
  at: z.number(),
  role: z.enum(['user', 'assistant', 'summary']),
  text: z.string(),
});

const logPath = (home: string, session: string): string => join(sessionFolder(home, session), 'dialogue.jsonl');

/** 0 where the host has no reader, or has not started the transcript. */
export function transcriptBytes({ reader }: SessionRuntime, { transcript }: Origin): number {
  return (reader && transcript && transcriptStats(reader, transcript)?.size) || 0;
}

export function readSession(
  runtime: SessionRuntime,
  origin: Origin,
  maxBytes: number = MAX_READ_BYTES,
): Transcript | undefined {
  const bytes = transcriptBytes(runtime, origin);
  return bytes > 0 ? runtime.reader?.read(origin.transcript ?? '', Math.max(0, bytes - maxBytes)) : undefined;
}

/** Where there is no transcript to read at a compaction, the dialogue is kept as it is said. */
export function logDialogue(
  runtime: Runtime,
  origin: Origin,
  role: z.infer<typeof rowSchema>['role'],
  said: string,
): void {
  const text = maskSecrets(said, runtime).text.slice(0, MAX_LOGGED_CHARS);
  appendRecord(logPath(runtime.home, origin.session), { version: 1, at: runtime.now(), role, text });
}

/** The live branch of the session across its compactions and fresh starts. Its secrets are not masked yet. */
export function readDialogue(runtime: SessionRuntime, origin: Origin, transcript: Transcript | undefined): Message[] {
  const { home } = runtime;
  const recorded = transcript ? liveConversation(transcript) : (runtime.conversation ?? []);
  if (origin.agent) return recorded;
  const earlier = (readState(home, origin.session).earlier ?? []).flatMap(({ transcript: path, until }) => {
    const left = readSession(runtime, { ...origin, transcript: path });
    return left ? liveConversation(left).filter(({ at = until }) => at <= until) : [];
  });
  if (earlier.length + recorded.length > 0) return [...earlier, ...recorded];
  return readLog(logPath(home, origin.session), rowSchema).records.map(({ at, role, text }) => ({
    ...emptyMessage(role === 'assistant' ? role : 'user', at),
    text,
    isSummary: role === 'summary',
    typed: role === 'user' ? [{ source: 'prompt', text }] : undefined,
  }));
}

/** The session that a command is about. */
export function locateSession({ env, cwd, reader }: SessionRuntime, session: string | undefined): Origin {
  if (!session) throw new UserError('Name the session with --session ID. `spillway session list` shows the ids.');
  const transcript = reader && findTranscripts(reader, env).find((path) => basename(path, '.jsonl') === session);
  return { host: reader && transcript ? reader.host : 'cli', session, cwd, transcript };
}
