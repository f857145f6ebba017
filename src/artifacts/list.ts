import { storedIds } from './artifact-file.ts';
import { type ArtifactInfo, indexFiles, readIndex, sessionArtifacts } from './index-log.ts';

interface ArtifactFilter {
  session?: string;
  /** Milliseconds since the epoch. */
  since?: number;
  limit?: number;
}

/** A file's time may trail the clock that stamped its rows by a tick, or by two seconds on FAT. */
const FILE_TIME_SLACK_MS = 2000;

/** The artifacts that are still stored, newest first. With a limit, old sessions are never opened. */
export function listArtifacts(home: string, { session, since = 0, limit }: ArtifactFilter = {}): ArtifactInfo[] {
  const stored = new Set(storedIds(home));
  const wanted = (info: ArtifactInfo): boolean => info.at >= since && stored.has(info.id);
  if (session !== undefined) return sessionArtifacts(home, session).filter(wanted).slice(0, limit);
  const newestFirst = (a: ArtifactInfo, b: ArtifactInfo): number => b.at - a.at;
  const found: ArtifactInfo[] = [];
  for (const { path, changedAt } of indexFiles(home)) {
    const oldestNeeded = (limit && found.length >= limit && found.sort(newestFirst)[limit - 1]?.at) || since;
    if (changedAt + FILE_TIME_SLACK_MS < oldestNeeded) break;
    for (const info of readIndex(path)) if (wanted(info)) found.push(info);
  }
  return found.sort(newestFirst).slice(0, limit);
}
