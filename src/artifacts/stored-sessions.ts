import { existsSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../config/runtime.ts';
import { DAY_MS } from '../core/time.ts';
import { namesIn, readLog } from '../store/files.ts';
import { fileNameFor, ledgerFolder, sessionFolder } from '../store/layout.ts';
import { INDEX_FILE, readIndex } from './index-log.ts';
import { lineageOf, settleFork } from './lineage.ts';
import {
  isLive,
  isOutOfSight,
  lastActiveAt,
  noteSeenAgain,
  noteSession,
  projectsOf,
  readSessionRecord,
  sessionFolders,
  unseenFor,
  whereIs,
} from './session-life.ts';

/** From the strongest claim on what is stored to none. `unknown`: we cannot see whether the host keeps it. */
const STANDINGS = ['live', 'resumable', 'unknown', 'gone'] as const;
export type Standing = (typeof STANDINGS)[number];

export interface StoredSession {
  folder: string;
  /** Absent for a folder that has no record: an earlier release's, or not ours at all. */
  session?: string;
  own: Standing;
  /** Its own, or that of a live or resumable session that came from it. */
  standing: Standing;
}

function recordIn(folder: string): ReturnType<typeof readSessionRecord> {
  const record = readSessionRecord(folder);
  return record && fileNameFor(record.session) === basename(folder) ? record : undefined;
}

export function storedSessions({ home, now, settings }: Runtime): StoredSession[] {
  const records = sessionFolders(home).map((folder) => ({ folder, ...recordIn(folder) }));
  const known = new Set(records.flatMap(({ copies = [] }) => copies.map(projectsOf)));
  const standingOf = (folder: string, copies?: string[], device?: number): Standing => {
    const isThere = copies?.some(existsSync) || copies?.some((copy) => whereIs(copy, known));
    if (isThere) noteSeenAgain(folder);
    if (isLive(folder, now())) return 'live';
    if (!copies || isThere) return isThere ? 'resumable' : 'unknown';
    if (!copies[0] || !isOutOfSight(copies[0], device)) return 'gone';
    return unseenFor(folder, now()) < settings.maxArtifactAgeDays * DAY_MS ? 'resumable' : 'unknown';
  };
  const sessions = new Map<string, StoredSession>();
  for (const { folder, session, copies, device } of records) {
    const own = standingOf(folder, copies, device);
    sessions.set(folder, { folder, session, own, standing: own });
  }
  for (const { session, own } of sessions.values()) {
    if (session === undefined || (own !== 'live' && own !== 'resumable')) continue;
    settleFork(home, session);
    for (const name of lineageOf(home, session)) {
      const parent = sessions.get(sessionFolder(home, name));
      if (parent && STANDINGS.indexOf(own) < STANDINGS.indexOf(parent.standing)) parent.standing = own;
    }
  }
  return [...sessions.values()];
}

/** All that releases 0.1.0 and 0.2.0, which kept no record, put in the folder of a session with no artifact. */
const EARLIER_NAMES =
  /^(?:(?:dialogue|injected)\.jsonl|(?:held-context|last-preview|long-session|resumed|size-warning|stubs)\.json|ended|threads|told|challenged)$/;

/** The home may be a folder that was in use before, with a `sessions/` of its own. */
export function isOurs({ folder, session }: StoredSession): boolean {
  if (session !== undefined) return true;
  const entries = namesIn(folder);
  return entries.some((name) => name !== 'threads') && entries.every((name) => EARLIER_NAMES.test(name));
}

const placedRowSchema = z.object({ session: z.string(), transcript: z.string() });

/** Gives each session of an earlier release a record, which names its transcript if the ledger does and it is there. */
export function recordEarlierSessions(home: string): void {
  const unrecorded = sessionFolders(home).filter((folder) => !readSessionRecord(folder));
  const sessions = unrecorded.flatMap((folder) => readIndex(join(folder, INDEX_FILE))[0]?.session ?? []);
  const logs = sessions.length > 0 ? namesIn(ledgerFolder(home)).filter((name) => name.endsWith('.jsonl')) : [];
  const transcripts = new Map<string, string>();
  for (const name of logs.sort()) {
    for (const row of readLog(join(ledgerFolder(home), name), placedRowSchema).records)
      transcripts.set(row.session, row.transcript);
  }
  for (const session of sessions) {
    const [folder, transcript = ''] = [sessionFolder(home, session), transcripts.get(session)];
    const activeAt = new Date(lastActiveAt(folder));
    noteSession(home, { session, transcript: existsSync(transcript) ? transcript : undefined });
    utimesSync(folder, activeAt, activeAt);
  }
}
