import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { readDerived, writeAtomically } from '../store/files.ts';
import { sessionFolder } from '../store/layout.ts';

// A forked session has a new id and its parent's history, so it names artifacts that are not in its own index.
// No host says who the parent was, but the fork's transcript holds every preview and stub that it inherited.

const NOTE_FILE = 'resumed.json';
const noteSchema = z.object({ version: z.literal(1), transcript: z.string() });
const FRAME_START = '[spillway ';
const ID_CHARS = 8;

export function noteResumed(home: string, session: string, transcript: string): void {
  writeAtomically(join(sessionFolder(home, session), NOTE_FILE), JSON.stringify({ version: 1, transcript }));
}

const transcriptOf = (folder: string): string | undefined =>
  readDerived(join(folder, NOTE_FILE), noteSchema)?.transcript;

/** A host may write a fork's transcript only at its first prompt. Until then, what it needs is unknown. */
export function awaitsTranscript(folder: string): boolean {
  const transcript = transcriptOf(folder);
  return transcript !== undefined && !existsSync(transcript);
}

/** The artifacts that a resumed session's history names. */
export function inheritedIds(folder: string): string[] {
  const transcript = transcriptOf(folder);
  if (!transcript || !statSync(transcript, { throwIfNoEntry: false })?.isFile()) return [];
  const bytes = readFileSync(transcript);
  const ids: string[] = [];
  for (let at = bytes.indexOf(FRAME_START); at >= 0; at = bytes.indexOf(FRAME_START, at + 1)) {
    ids.push(bytes.toString('latin1', at + FRAME_START.length, at + FRAME_START.length + ID_CHARS));
  }
  return ids;
}
