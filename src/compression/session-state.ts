import { join } from 'node:path';
import * as z from 'zod/mini';
import { readDerived, writeAtomically } from '../store/files.ts';
import { sessionFolder } from '../store/layout.ts';

const stateSchema = z.object({
  version: z.literal(1),
  /** The path of the session's newest checkpoint, which the next one is checked against. */
  checkpoint: z.optional(z.string()),
  /** That checkpoint was written ahead of a compaction that has not come yet. */
  waiting: z.optional(z.enum(['save', 'precompute'])),
  /** A compaction has been announced, and the notes have not been given since. */
  areNotesDue: z.optional(z.boolean()),
  /** The notes themselves, which earlier releases set aside before the compaction. */
  restore: z.optional(z.string()),
  /** The sessions that this one carries on from, oldest first, and when each was left. */
  earlier: z.optional(z.array(z.object({ transcript: z.string(), until: z.number() }))),
  /** The notices about the context's size that the user has had. */
  offered: z.optional(z.array(z.string())),
});

export type SessionState = z.infer<typeof stateSchema>;

const pathOf = (home: string, session: string): string => join(sessionFolder(home, session), 'long-session.json');

export function readState(home: string, session: string): SessionState {
  return readDerived(pathOf(home, session), stateSchema) ?? { version: 1 };
}

export function updateState(home: string, session: string, change: Partial<SessionState>): void {
  writeAtomically(pathOf(home, session), JSON.stringify({ ...readState(home, session), ...change }));
}

/** A new context has begun, which may be told of its size as the last one was. */
export function noteNotesGiven(home: string, session: string): void {
  const offered = readState(home, session).offered?.filter((key) => key !== 'save' && key !== 'cold');
  updateState(home, session, { areNotesDue: undefined, restore: undefined, offered });
}
