import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { appendRecord, ifPresent, readDerived, readLog, writeAtomically } from '../store/files.ts';
import { sessionFolder } from '../store/layout.ts';
import { projectsOf, readSessionRecord, sessionFolders, whereIs } from './session-life.ts';

const parentsSchema = z.object({ version: z.literal(1), sessions: z.array(z.string()) });
const forkSchema = z.object({ version: z.literal(1), transcript: z.string() });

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

const rowIds = (text: string): string[] => text.match(/"uuid":"[\w-]+"/g) ?? [];

/**
 * A fork starts with copies of its parent's rows, ids and all, which no tool's output can fake. Of the older transcripts
 * that share most of them, the oldest is the parent's and the others are its other forks'.
 */
function parentOf(home: string, transcript: string, text: string): string | undefined {
  const rows = rowIds(text);
  const firstRowAt = Date.parse(/"timestamp":"([^"]+)"/.exec(text.slice(text.indexOf('"parentUuid"')))?.[1] ?? '') || 0;
  const { birthtimeMs } = statSync(transcript);
  const candidates = sessionFolders(home).flatMap((folder) => {
    const { session, copies: [copy] = [] } = readSessionRecord(folder) ?? {};
    // Another host's copy may be a whole folder.
    const path = copy && projectsOf(copy) === projectsOf(transcript) && whereIs(copy);
    const stats = path && path !== transcript && statSync(path, { throwIfNoEntry: false });
    if (!stats || stats.birthtimeMs > birthtimeMs || stats.mtimeMs < firstRowAt) return [];
    const theirs = new Set(rowIds(readFileSync(path, 'latin1')));
    const shared = rows.filter((row) => theirs.has(row)).length;
    return shared > 0 ? { session, shared, bornAt: stats.birthtimeMs } : [];
  });
  return candidates.sort((a, b) => b.shared - a.shared || a.bornAt - b.bornAt)[0]?.session;
}

/** Records a fork's parent once its history is on disk. Gives false while that is still awaited. */
export function settleFork(home: string, session: string): boolean {
  const transcript = readDerived(forkPath(home, session), forkSchema)?.transcript;
  if (!transcript) return true;
  const text = ifPresent(() => readFileSync(transcript, 'latin1')) ?? '';
  // The client opens the file with a few rows of its own, and copies the history a moment later.
  if (!text.includes('"uuid":')) return false;
  const parent = parentOf(home, transcript, text);
  if (parent) noteParent(home, session, parent);
  rmSync(forkPath(home, session), { force: true });
  return true;
}
