import { storedIds } from './artifact-file.ts';
import { type ArtifactInfo, indexFiles, readIndex, sessionArtifacts } from './index-log.ts';
import { type Reach, refusal } from './reach.ts';

interface ArtifactFilter {
  session?: string;
  /** Milliseconds since the epoch. */
  since?: number;
  limit?: number;
  reach?: Reach;
}

/** A file's time may trail the clock that stamped its rows by a tick, or by two seconds on FAT. */
const FILE_TIME_SLACK_MS = 2000;

/** The artifacts that are still stored, newest first. With a limit, old sessions are never opened. */
export function listArtifacts(home: string, filter: ArtifactFilter = {}): ArtifactInfo[] {
  const { session, since = 0, limit, reach = {} } = filter;
  const stored = new Set(storedIds(home));
  const wanted = (info: ArtifactInfo): boolean => info.at >= since && stored.has(info.id) && !refusal(reach, info);
  const newestFirst = (a: ArtifactInfo, b: ArtifactInfo): number => b.at - a.at;
  const sessions = session === undefined ? reach.sessions : [session];
  if (sessions) {
    const listed = sessions.flatMap((each) => sessionArtifacts(home, each));
    return listed.filter(wanted).sort(newestFirst).slice(0, limit);
  }
  const found: ArtifactInfo[] = [];
  for (const { path, changedAt } of indexFiles(home)) {
    const oldestNeeded = (limit && found.length >= limit && found.sort(newestFirst)[limit - 1]?.at) || since;
    if (changedAt + FILE_TIME_SLACK_MS < oldestNeeded) break;
    for (const info of readIndex(path)) if (wanted(info)) found.push(info);
  }
  return found.sort(newestFirst).slice(0, limit);
}
