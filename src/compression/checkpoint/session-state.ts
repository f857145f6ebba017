import { join } from 'node:path';
import * as z from 'zod/mini';
import { readDerived, writeAtomically } from '../../store/files.ts';
import { sessionFolder } from '../../store/layout.ts';

const stateSchema = z.object({
  version: z.literal(1),
  /** The path of the session's newest checkpoint, which the next one is checked against. */
  checkpoint: z.optional(z.string()),
  /** That checkpoint was written ahead of a compaction that has not come yet. */
  waiting: z.optional(z.enum(['save', 'precompute'])),
  /** When the mod gave the summariser its instructions, so that the command hook does not give them again. */
  instructedAt: z.optional(z.number()),
  /** What to put back once the compaction under way is over. */
  restore: z.optional(z.string()),
  /** What has been offered since the latest summary. */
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

/** Gives what waits to be put back, once. */
export function takeRestoration(home: string, session: string): string | undefined {
  const { restore } = readState(home, session);
  if (restore !== undefined) updateState(home, session, { restore: undefined, instructedAt: undefined });
  return restore;
}
