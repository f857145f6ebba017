import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { MARKER_START, markersIn } from '../core/marker.ts';
import { appendRecord, readLog } from '../store/append-log.ts';
import { readDerived, writeAtomically } from '../store/files.ts';
import { sessionFolder } from '../store/layout.ts';
import { readIntactArtifact } from './artifact-file.ts';
import { sessionArtifacts, TERMINAL_SESSION } from './index-log.ts';

const parentsSchema = z.object({ version: z.literal(1), sessions: z.array(z.string()) });
const forkSchema = z.object({ version: z.literal(1), transcript: z.string() });
const MARKER_BYTES = 20;

const parentsPath = (home: string, session: string): string => join(sessionFolder(home, session), 'parents.jsonl');
const forkPath = (home: string, session: string): string => join(sessionFolder(home, session), 'resumed.json');

/** A session, and then every session that it came from. */
export function lineageOf(home: string, session: string): string[] {
  const { records } = readLog(parentsPath(home, session), parentsSchema);
  return [...new Set([session, ...records.flatMap(({ sessions }) => sessions)])];
}

/** Records a fork, a resume under a new id or a fresh start. The session may then fetch what its parent could. */
export function noteParent(home: string, session: string, parent: string): void {
  if (lineageOf(home, session).includes(parent)) return;
  appendRecord(parentsPath(home, session), { version: 1, sessions: lineageOf(home, parent) });
}

/** For a host that does not say whose fork a session is, and may write its transcript only at the first prompt. */
export function noteFork(home: string, session: string, transcript: string): void {
  writeAtomically(forkPath(home, session), JSON.stringify({ version: 1, transcript }));
}

/** Takes as a fork's parents the sessions whose artifacts its history names, once that history is on disk. */
export function settleFork(home: string, session: string): void {
  const transcript = readDerived(forkPath(home, session), forkSchema)?.transcript;
  if (!transcript || !existsSync(transcript)) return;
  const bytes = readFileSync(transcript);
  const known = new Set(sessionArtifacts(home, session).map(({ id }) => id));
  for (let at = bytes.indexOf(MARKER_START); at >= 0; at = bytes.indexOf(MARKER_START, at + 1)) {
    const id = markersIn(bytes.toString('latin1', at, at + MARKER_BYTES))[0]?.id;
    const artifact = id && !known.has(id) ? readIntactArtifact(home, id) : undefined;
    // A terminal's "session" is a day's runs in every project.
    if (!artifact || artifact.session.startsWith(TERMINAL_SESSION)) continue;
    noteParent(home, session, artifact.session);
    for (const info of sessionArtifacts(home, artifact.session)) known.add(info.id);
  }
  rmSync(forkPath(home, session), { force: true });
}
