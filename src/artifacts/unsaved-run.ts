import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../config/runtime.ts';
import type { Origin } from '../core/events.ts';
import { ifPresent, readDerived, writeAtomically } from '../store/files.ts';
import { sessionFolder } from '../store/layout.ts';
import { INDEX_FILE, sessionArtifacts } from './index-log.ts';
import { removeArtifacts } from './prune.ts';
import { hasEnded, removeKeptFiles } from './session-life.ts';

// A saved session can be resumed for a run that the host does not save. No hook is told, but the transcript does not grow.

const runSchema = z.object({
  version: z.literal(1),
  at: z.number(),
  transcript: z.string(),
  bytes: z.number(),
  checkpoint: z.optional(z.string()),
});
const runPath = (home: string, session: string): string => join(sessionFolder(home, session), 'run.json');
const bytesOf = (path: string): number | undefined => ifPresent(() => statSync(path).size);

/** While another run of the session is live, what is stored may be that one's. */
export function noteResumedRun({ home, now }: Runtime, { session, transcript }: Origin, checkpoint?: string): void {
  const bytes = transcript && hasEnded(sessionFolder(home, session)) && bytesOf(transcript);
  if (bytes)
    writeAtomically(runPath(home, session), JSON.stringify({ version: 1, at: now(), transcript, bytes, checkpoint }));
}

/** Removes what was stored since the session was last resumed, if the host has saved none of that, and gives that run. */
export function removeUnsavedRun(runtime: Runtime, session: string): z.infer<typeof runSchema> | undefined {
  const { home } = runtime;
  const run = readDerived(runPath(home, session), runSchema);
  rmSync(runPath(home, session), { force: true });
  if (!run || bytesOf(run.transcript) !== run.bytes) return undefined;
  const artifacts = sessionArtifacts(home, session).reverse();
  const unsaved = artifacts.filter(({ at }) => at >= run.at).map(({ id }) => id);
  removeKeptFiles(home, sessionFolder(home, session), run.at);
  if (unsaved.length === 0) return run;
  const rows = artifacts.filter(({ at }) => at < run.at).map((info) => `${JSON.stringify(info)}\n`);
  writeAtomically(join(sessionFolder(home, session), INDEX_FILE), rows.join(''));
  removeArtifacts(runtime, unsaved);
  return run;
}
