import { total } from '../../core/lists.ts';
import { messageOf } from '../../core/user-error.ts';
import { type SessionRuntime, type TranscriptReader, transcriptStats } from '../../sessions/reader.ts';
import { distinctRequests } from '../../sessions/request-set.ts';
import { historyFolders, loggedDays, readLoggedDay } from './history-log.ts';
import { type OpenHistory, openHistory } from './open-history.ts';
import { readRequests, type TranscriptFile } from './read-transcript.ts';
import type { Request } from './request.ts';

interface ScanOptions {
  /** Milliseconds since the epoch. Transcripts last written before then are not opened. */
  since?: number;
  /** Read the transcripts that have not changed, too. */
  reread?: boolean;
  onProgress?: (doneBytes: number, totalBytes: number) => void;
}

export interface UsageHistory {
  /** Each request once, oldest first, including those whose transcripts are gone. */
  requests: Request[];
  /** Why the history could not be kept, if it could not. What is still in the transcripts is counted all the same. */
  fault?: string;
  files: number;
  newRequests: number;
  damagedLines: number;
  /** Prompts, tool results, and rows of a type we do not know. */
  rowsWithoutUsage: number;
  unreadable: { path: string; reason: string }[];
}

/** So that a scan which is stopped again and again still gets to the end. */
const BOOKMARK_EVERY_BYTES = 64_000_000;

function emptyHistory(): UsageHistory {
  return { requests: [], files: 0, newRequests: 0, damagedLines: 0, rowsWithoutUsage: 0, unreadable: [] };
}

function notAFile(): never {
  throw new Error('It is not a file.');
}

/** Brings a history up to date with some transcripts of its folder. Requests are logged before bookmarks move. */
export function scanTranscripts(
  history: OpenHistory,
  { reader, folder }: Pick<TranscriptFile, 'reader' | 'folder'>,
  paths: readonly string[],
  { since = 0, reread = false, onProgress }: ScanOptions = {},
  counts: UsageHistory = emptyHistory(),
): void {
  const { bookmarks } = history;
  function ifReadable<Value>(path: string, read: () => Value): Value | undefined {
    try {
      return read();
    } catch (error) {
      counts.unreadable.push({ path, reason: messageOf(error) });
      return undefined;
    }
  }
  const transcripts = paths.flatMap((path) => {
    const stats = ifReadable(path, () => transcriptStats(reader, path) ?? notAFile());
    return stats && stats.mtimeMs >= since ? [{ reader, path, folder, stats }] : [];
  });
  const changed = transcripts.filter(
    ({ path, stats }) =>
      reread || bookmarks[path]?.bytes !== stats.size || bookmarks[path].modifiedAt !== stats.mtimeMs,
  );
  const totalBytes = total(changed, ({ stats }) => stats.size);
  let doneBytes = 0;
  let savedBytes = 0;
  for (const transcript of changed) {
    const { path, stats } = transcript;
    ifReadable(path, () => {
      const { requests, ...skipped } = readRequests(transcript);
      counts.newRequests += history.add(distinctRequests(requests));
      bookmarks[path] = { bytes: stats.size, modifiedAt: stats.mtimeMs, ...skipped };
    });
    doneBytes += stats.size;
    onProgress?.(doneBytes, totalBytes);
    if (doneBytes - savedBytes < BOOKMARK_EVERY_BYTES && transcript !== changed.at(-1)) continue;
    history.saveBookmarks();
    savedBytes = doneBytes;
  }
  for (const bookmark of transcripts.flatMap(({ path }) => bookmarks[path] ?? [])) {
    counts.files++;
    counts.damagedLines += bookmark.damagedLines;
    counts.rowsWithoutUsage += bookmark.rowsWithoutUsage;
  }
}

/** Reads what is new in the transcripts into the history, and gives the requests from `since` on. */
export function usageHistory(
  { home, env, reader }: Pick<SessionRuntime, 'home' | 'env'> & { reader?: TranscriptReader },
  options: ScanOptions = {},
  readers: readonly TranscriptReader[] = reader ? [reader] : [],
): UsageHistory {
  const { since = 0 } = options;
  const found = emptyHistory();
  const byHost = readers.flatMap((reader) => {
    const logged = [...new Set(reader.folders(env))].flatMap((folder) => {
      const history = openHistory(home, folder);
      const paths = reader.find([folder], (path, reason) => found.unreadable.push({ path, reason }));
      const present = new Set(paths);
      for (const path of Object.keys(history.bookmarks)) if (!present.has(path)) delete history.bookmarks[path];
      scanTranscripts(history, { reader, folder }, paths, options, found);
      const requests = history.load(since);
      found.fault ??= history.fault;
      return requests;
    });
    for (const request of logged) request.host = reader.host;
    return distinctRequests(logged, reader.copyGapMs).filter(({ at }) => at >= since);
  });
  return { ...found, requests: byHost.sort((a, b) => a.at - b.at) };
}

/** No reader's `copyGapMs` is longer. */
const LONGEST_COPY_GAP_MS = 100;

/** For a hook, which has only its own host's reader: that host's requests, and those that any other has logged so far. */
export function usageOfAllHosts(runtime: SessionRuntime, since: number): Request[] {
  const own = usageHistory(runtime, { since }).requests;
  const logged = historyFolders(runtime.home).flatMap((folder) =>
    loggedDays(folder, since).flatMap((day) => readLoggedDay(folder, day)),
  );
  return distinctRequests([...own, ...logged], LONGEST_COPY_GAP_MS);
}
