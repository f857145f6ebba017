import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import * as z from 'zod/mini';
import type { Origin } from '../core/events.ts';
import { fingerprint } from '../core/fingerprint.ts';
import { DAY_MS } from '../core/time.ts';
import { appendRecord, ifPresent, namesIn, readDerived, readLog, writeAtomically } from '../store/files.ts';
import { sessionFolder, sessionsFolder } from '../store/layout.ts';
import { INDEX_FILE } from './index-log.ts';

/** A session that was killed never says that it ended, so it counts as live until it has been silent this long. */
const SILENCE_MS = DAY_MS;
const ENDED_MARKER = 'ended';
const UNSEEN_MARKER = 'unseen';
const RECORD_FILE = 'session.json';
const KEPT_FILE = 'kept.jsonl';

const recordSchema = z.object({
  version: z.literal(1),
  session: z.string(),
  /** The places where the host may keep the session. Absent where the host does not tell. */
  copies: z.optional(z.array(z.string())),
  /** The disk that held the host's folder then. */
  device: z.optional(z.number()),
});
const keptSchema = z.object({ version: z.literal(1), path: z.string(), print: z.string() });
type SessionRecord = z.infer<typeof recordSchema>;
type Hosted = Pick<Origin, 'session' | 'transcript' | 'hostCopies'>;

export function sessionFolders(home: string): string[] {
  return (ifPresent(() => readdirSync(sessionsFolder(home), { withFileTypes: true })) ?? [])
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
    .map(({ name }) => join(sessionsFolder(home), name));
}

export function readSessionRecord(folder: string): SessionRecord | undefined {
  return readDerived(join(folder, RECORD_FILE), recordSchema);
}

export function isKnownSession(home: string, session: string): boolean {
  return existsSync(join(sessionFolder(home, session), RECORD_FILE));
}

/** Records where the host keeps a session, as what we store for it lives as long as that copy does. */
export function noteSession(home: string, { session, transcript, hostCopies }: Hosted): void {
  const folder = sessionFolder(home, session);
  const earlier = readSessionRecord(folder)?.copies;
  const named = hostCopies ?? (transcript ? [transcript] : undefined);
  // A run that names another place, or none, does not undo a copy of the session's own that is still there.
  const lasting = earlier?.filter((copy) => basename(copy).includes(session.slice(0, 8)) && existsSync(copy)) ?? [];
  const copies = named ? [...new Set([...named, ...lasting])] : earlier;
  const device = copies?.[0] ? deviceOf(copies[0]) : undefined;
  writeAtomically(join(folder, RECORD_FILE), JSON.stringify({ version: 1, session, copies, device }));
}

export function noteSessionActive(home: string, origin: Hosted, now: number): void {
  const folder = sessionFolder(home, origin.session);
  noteSession(home, origin);
  rmSync(join(folder, ENDED_MARKER), { force: true });
  utimesSync(folder, new Date(now), new Date(now));
}

/** The folder that holds a host's projects, each with its sessions. */
export const projectsOf = (copy: string): string => dirname(dirname(copy));

/** A session may have been moved to another project, or to another folder of the host's that is `known` to us. */
export function whereIs(copy: string, known: Iterable<string> = []): string | undefined {
  if (existsSync(copy)) return copy;
  return [...new Set([projectsOf(copy), ...known])]
    .filter((projects) => basename(projects) === basename(projectsOf(copy)))
    .flatMap((projects) => namesIn(projects).map((name) => join(projects, name, basename(copy))))
    .find(existsSync);
}

const deviceOf = (copy: string): number | undefined => ifPresent(() => statSync(projectsOf(copy)).dev);

/** A disk that is not mounted leaves no folder, an empty one, one on another `device`, or a link to nothing. */
export function isOutOfSight(copy: string, device: number | undefined): boolean {
  const names = namesIn(projectsOf(copy));
  const isLinkToNothing = names.includes(basename(dirname(copy))) && !existsSync(dirname(copy));
  return names.length === 0 || isLinkToNothing || (device !== undefined && device !== deviceOf(copy));
}

/** For how long a session's copy has been out of sight, counted from when that was first noticed. */
export function unseenFor(folder: string, now: number): number {
  const marker = join(folder, UNSEEN_MARKER);
  if (!existsSync(marker)) {
    writeAtomically(marker, '');
    utimesSync(marker, new Date(now), new Date(now));
  }
  return now - changedAt(marker);
}

export const noteSeenAgain = (folder: string): void => rmSync(join(folder, UNSEEN_MARKER), { force: true });

/** Gives whether the host may have saved the session. */
export function noteSessionEnded(home: string, origin: Hosted): boolean {
  const folder = sessionFolder(home, origin.session);
  noteSession(home, origin);
  const isSaved = readSessionRecord(folder)?.copies?.some((copy) => whereIs(copy)) ?? true;
  if (!isSaved) noteSession(home, { ...origin, hostCopies: [] });
  writeAtomically(join(folder, ENDED_MARKER), '');
  return isSaved;
}

const changedAt = (path: string): number => ifPresent(() => statSync(path).mtimeMs) ?? 0;

export function lastActiveAt(folder: string): number {
  return Math.max(changedAt(folder), changedAt(join(folder, INDEX_FILE)));
}

export function hasEnded(folder: string): boolean {
  const endedAt = changedAt(join(folder, ENDED_MARKER));
  return endedAt > 0 && endedAt >= changedAt(join(folder, INDEX_FILE));
}

export function isLive(folder: string, now: number): boolean {
  return !hasEnded(folder) && now - lastActiveAt(folder) < SILENCE_MS;
}

const printOf = (path: string): string | undefined => ifPresent(() => fingerprint(readFileSync(path, 'utf8')));

/** Has a file that we made unasked go when the host's copy of its session does. If it is saved over, it stays. */
export function keepWithSession(home: string, origin: Hosted, path: string): void {
  if (!isKnownSession(home, origin.session)) noteSession(home, origin);
  const record = { version: 1, path: relative(home, path), print: printOf(path) };
  appendRecord(join(sessionFolder(home, origin.session), KEPT_FILE), record);
}

export function removeKeptFiles(home: string, folder: string, since: number = 0): void {
  for (const { path, print } of readLog(join(folder, KEPT_FILE), keptSchema).records)
    if (changedAt(join(home, path)) >= since && printOf(join(home, path)) === print)
      rmSync(join(home, path), { force: true });
}
