import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Runtime } from '../config/runtime.ts';
import { DAY_MS, dayOf, HOUR_MS } from '../core/time.ts';
import { faultsFolder } from '../store/faults.ts';
import { ifPresent, namesIn, TEMPORARY_SUFFIX, writeAtomically } from '../store/files.ts';
import { artifactPath, artifactsFolder, cacheFolder, sessionsFolder } from '../store/layout.ts';
import { storedIds } from './artifact-file.ts';
import { INDEX_FILE, readIndex } from './index-log.ts';
import { awaitsTranscript, inheritedIds } from './inherited.ts';
import { notePruned, prunedFolder } from './pruned-ids.ts';
import { isLive, lastActiveAt } from './session-life.ts';

/** An artifact is renamed into place before it is indexed, so a young one with no row may be a live session's. */
const UNINDEXED_GRACE_MS = DAY_MS;
const FAULT_MEMORY_MS = 14 * DAY_MS;
const PRUNED_ID_MEMORY_MS = 365 * DAY_MS;

interface PruneResult {
  removed: number;
  removedBytes: number;
  kept: number;
  keptBytes: number;
  /** Of those kept, how many belong to live sessions. */
  live: number;
}

interface Stored {
  id: string;
  at: number;
  bytes: number;
  live: boolean;
  isSwept?: boolean;
}

function sessionFolders(home: string): string[] {
  return (ifPresent(() => readdirSync(sessionsFolder(home), { withFileTypes: true })) ?? [])
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
    .map(({ name }) => join(sessionsFolder(home), name));
}

const liveFolders = (home: string, now: number): string[] =>
  sessionFolders(home).filter((folder) => isLive(folder, now));

function survey(home: string, now: number): Stored[] {
  const ids = storedIds(home);
  const indexed = new Map<string, Omit<Stored, 'id' | 'bytes'>>();
  for (const folder of sessionFolders(home)) {
    const rows = readIndex(join(folder, INDEX_FILE));
    const live = isLive(folder, now);
    for (const { id, at, rule } of rows) indexed.set(id, { at, live, isSwept: rule === 'sweep' });
  }
  return ids.flatMap((id): Stored[] => {
    const stats = ifPresent(() => lstatSync(artifactPath(home, id)));
    if (!stats) return [];
    const known = indexed.get(id) ?? { at: stats.mtimeMs, live: now - stats.mtimeMs < UNINDEXED_GRACE_MS };
    return [{ id, bytes: stats.size, ...known }];
  });
}

const bytesOf = (artifacts: readonly Stored[]): number => artifacts.reduce((sum, { bytes }) => sum + bytes, 0);

/** Oldest first, until what is left is within every limit or belongs to live sessions. */
function expired(artifacts: readonly Stored[], { settings, userSettings, now }: Runtime): Stored[] {
  const oldest = now() - settings.maxArtifactAgeDays * DAY_MS;
  // One sweep stores hundreds, and would push out the rest. A count that the user chose means every artifact.
  const isCounted = ({ isSwept }: Stored): boolean => !isSwept || userSettings.maxStoredArtifacts !== undefined;
  let count = artifacts.filter(isCounted).length;
  let bytes = bytesOf(artifacts);
  const chosen: Stored[] = [];
  for (const artifact of artifacts.filter(({ live }) => !live).sort((a, b) => a.at - b.at)) {
    const isOneTooMany = isCounted(artifact) && count > settings.maxStoredArtifacts;
    if (artifact.at >= oldest && !isOneTooMany && bytes <= settings.maxStoreMegabytes * 1e6) continue;
    chosen.push(artifact);
    if (isCounted(artifact)) count--;
    bytes -= artifact.bytes;
  }
  return chosen;
}

function removeDebris({ home, settings, now }: Runtime): void {
  const remove = (path: string): void => rmSync(path, { recursive: true, force: true });
  for (const folder of sessionFolders(home)) {
    if (now() - lastActiveAt(folder) > settings.maxArtifactAgeDays * DAY_MS) remove(folder);
  }
  for (const name of namesIn(artifactsFolder(home)).filter((each) => each.endsWith(TEMPORARY_SUFFIX))) {
    const path = join(artifactsFolder(home), name);
    if (now() - (ifPresent(() => lstatSync(path).mtimeMs) ?? 0) > HOUR_MS) remove(path);
  }
  const dailyLogs = { [faultsFolder(home)]: FAULT_MEMORY_MS, [prunedFolder(home)]: PRUNED_ID_MEMORY_MS };
  for (const [folder, memoryMs] of Object.entries(dailyLogs)) {
    for (const name of namesIn(folder)) if (name < dayOf(now() - memoryMs)) remove(join(folder, name));
  }
}

/** Removes artifacts by age, count and size. It deletes whole files only, and never one that a live session names. */
export function prune(runtime: Runtime, dryRun = false): PruneResult {
  const { home, now } = runtime;
  const artifacts = survey(home, now());
  // Transcripts are large, so they are read only when something would go.
  if (expired(artifacts, runtime).length > 0) {
    const inherited = new Set(liveFolders(home, now()).flatMap(inheritedIds));
    for (const artifact of artifacts) artifact.live ||= inherited.has(artifact.id);
  }
  const removed = expired(artifacts, runtime);
  if (!dryRun) {
    for (const { id } of removed) rmSync(artifactPath(home, id), { recursive: true, force: true });
    if (removed.length > 0)
      notePruned(
        home,
        removed.map(({ id }) => id),
        now(),
      );
    removeDebris(runtime);
  }
  return {
    removed: removed.length,
    removedBytes: bytesOf(removed),
    kept: artifacts.length - removed.length,
    keptBytes: bytesOf(artifacts) - bytesOf(removed),
    live: artifacts.filter(({ live }) => live).length,
  };
}

/** Prunes at most once an hour. Tool hooks never call this, so that their cost does not grow with the store. */
export function pruneIfDue(runtime: Runtime): void {
  const marker = join(cacheFolder(runtime.home), 'last-prune');
  if (!ifPresent(() => lstatSync(artifactsFolder(runtime.home)))) return;
  if (runtime.now() - (ifPresent(() => lstatSync(marker).mtimeMs) ?? 0) < HOUR_MS) return;
  if (liveFolders(runtime.home, runtime.now()).some(awaitsTranscript)) return;
  writeAtomically(marker, '');
  prune(runtime);
}
