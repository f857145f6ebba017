import { lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../config/runtime.ts';
import { DAY_MS, dayOf, HOUR_MS } from '../core/time.ts';
import { faultsFolder } from '../store/faults.ts';
import { ifPresent, namesIn, readLog, writeAtomically } from '../store/files.ts';
import { artifactPath, artifactsFolder, cacheFolder } from '../store/layout.ts';
import { notePruned, prunedFolder, readIntactArtifact, storedIds } from './artifact-file.ts';
import { INDEX_FILE, readIndex } from './index-log.ts';
import { dropRemovedFromIndex } from './search-index.ts';
import { lastActiveAt, removeKeptFiles } from './session-life.ts';
import { isOurs, recordEarlierSessions, type Standing, type StoredSession, storedSessions } from './stored-sessions.ts';

/** An artifact is renamed into place before it is indexed, so a young one with no row may be a live session's. */
const UNINDEXED_GRACE_MS = DAY_MS;
const FAULT_MEMORY_MS = 14 * DAY_MS;
const PRUNED_ID_MEMORY_MS = 365 * DAY_MS;
const TORN_ARTIFACT = /^[a-z0-9]{8}\.json\.\d+-[a-z0-9]+\.tmp$/;
const DAILY_LOG = /^\d{4}-\d\d-\d\d\.jsonl$/;
const dailyRowSchema = z.object({ version: z.literal(1), at: z.number() });

interface PruneResult {
  removed: number;
  removedBytes: number;
  kept: number;
  keptBytes: number;
  /** Of those kept, how many belong to live sessions, and how many to others that can be resumed. */
  live: number;
  resumable: number;
}

interface Stored {
  id: string;
  at: number;
  bytes: number;
  standing: Standing;
}

function survey(home: string, sessions: readonly StoredSession[], now: number): Stored[] {
  const ids = storedIds(home);
  const indexed = new Map<string, Pick<Stored, 'at' | 'standing'>>();
  for (const { folder, standing } of sessions)
    for (const { id, at } of readIndex(join(folder, INDEX_FILE))) indexed.set(id, { at, standing });
  return ids.flatMap((id): Stored[] => {
    const stats = ifPresent(() => lstatSync(artifactPath(home, id)));
    // A file that no index lists may be the user's own, such as manifest.json.
    if (!stats?.isFile() || !(indexed.has(id) || readIntactArtifact(home, id))) return [];
    const standing = now - stats.mtimeMs < UNINDEXED_GRACE_MS ? 'live' : 'unknown';
    return [{ id, bytes: stats.size, at: stats.mtimeMs, standing, ...indexed.get(id) }];
  });
}

const bytesOf = (artifacts: readonly Stored[]): number => artifacts.reduce((sum, { bytes }) => sum + bytes, 0);

/** Age and count apply only where no host is known to keep the session. When space is short, the largest go first. */
function expired(artifacts: readonly Stored[], { settings, now }: Runtime): Stored[] {
  const having = (wanted: Standing): Stored[] => artifacts.filter(({ standing }) => standing === wanted);
  const oldest = now() - settings.maxArtifactAgeDays * DAY_MS;
  const unknown = having('unknown').sort((a, b) => b.at - a.at);
  const recent = unknown.filter(({ at }) => at >= oldest).slice(0, settings.maxStoredArtifacts);
  const chosen = [...having('gone'), ...unknown.slice(recent.length)];
  const largestFirst = (a: Stored, b: Stored): number => b.bytes - a.bytes || a.at - b.at;
  const rest = [...recent, ...having('resumable')].sort(largestFirst);
  let excess = bytesOf(rest) - settings.maxStoreMegabytes * 1e6;
  for (const artifact of rest) {
    if (excess <= 0) break;
    chosen.push(artifact);
    excess -= artifact.bytes;
  }
  return chosen;
}

export function removeArtifacts({ home, now }: Runtime, ids: readonly string[]): void {
  if (ids.length === 0) return;
  for (const id of ids) rmSync(artifactPath(home, id), { force: true });
  notePruned(home, ids, now());
  dropRemovedFromIndex(home);
}

function removeSessions(runtime: Runtime, sessions: readonly StoredSession[]): void {
  const stored = new Set(sessions.length > 0 ? storedIds(runtime.home) : []);
  const ids = sessions.flatMap(({ folder }) => readIndex(join(folder, INDEX_FILE)).map(({ id }) => id));
  const present = ids.filter((id) => stored.has(id));
  removeArtifacts(runtime, present);
  for (const { folder } of sessions) {
    removeKeptFiles(runtime.home, folder);
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Removes all that we hold of sessions that the host no longer keeps, but for what a later session still needs. */
export function removeGoneSessions(
  runtime: Runtime,
  sessions: readonly StoredSession[] = storedSessions(runtime),
): void {
  for (const { own, folder } of sessions) if (own === 'gone') removeKeptFiles(runtime.home, folder);
  const gone = sessions.filter(({ standing }) => standing === 'gone');
  removeSessions(runtime, gone);
}

function removeDebris({ home, now }: Runtime): void {
  for (const name of namesIn(artifactsFolder(home)).filter((each) => TORN_ARTIFACT.test(each))) {
    const path = join(artifactsFolder(home), name);
    if (now() - (ifPresent(() => lstatSync(path).mtimeMs) ?? 0) > HOUR_MS) rmSync(path, { force: true });
  }
  const dailyLogs = { [faultsFolder(home)]: FAULT_MEMORY_MS, [prunedFolder(home)]: PRUNED_ID_MEMORY_MS };
  for (const [folder, memoryMs] of Object.entries(dailyLogs)) {
    for (const name of namesIn(folder).filter((each) => DAILY_LOG.test(each) && each < dayOf(now() - memoryMs)))
      if (readLog(join(folder, name), dailyRowSchema).records.length > 0) rmSync(join(folder, name), { force: true });
  }
}

/** Applies the limits. It deletes whole files only, only those that we wrote, and never one of a live session. */
export function prune(runtime: Runtime, dryRun = false): PruneResult {
  const { home, now, settings } = runtime;
  recordEarlierSessions(home);
  const sessions = storedSessions(runtime);
  const artifacts = survey(home, sessions, now());
  const removed = new Set(expired(artifacts, runtime));
  if (!dryRun) {
    const ids = Array.from(removed, ({ id }) => id);
    removeArtifacts(runtime, ids);
    removeGoneSessions(runtime, sessions);
    const isStale = ({ standing, folder }: StoredSession): boolean =>
      standing === 'unknown' && now() - lastActiveAt(folder) > settings.maxArtifactAgeDays * DAY_MS;
    removeSessions(runtime, sessions.filter(isStale).filter(isOurs));
    removeDebris(runtime);
  }
  const kept = artifacts.filter((artifact) => !removed.has(artifact));
  const count = (wanted: Standing): number => kept.filter(({ standing }) => standing === wanted).length;
  const sizes = { removedBytes: bytesOf([...removed]), keptBytes: bytesOf(kept) };
  return { removed: removed.size, kept: kept.length, ...sizes, live: count('live'), resumable: count('resumable') };
}

/** Prunes at most once an hour, and gives whether it did. Tool hooks never call this, as its cost grows with the store. */
export function pruneIfDue(runtime: Runtime): boolean {
  const marker = join(cacheFolder(runtime.home), 'last-prune');
  if (runtime.now() - (ifPresent(() => lstatSync(marker).mtimeMs) ?? 0) < HOUR_MS) return false;
  writeAtomically(marker, '');
  prune(runtime);
  return true;
}
