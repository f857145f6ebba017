import { messageOf } from '../../core/user-error.ts';
import { transcriptStats } from '../../sessions/reader.ts';
import type { OpenHistory } from './open-history.ts';
import { readRequests, type TranscriptFile } from './read-transcript.ts';

export interface ScanOptions {
  /** Milliseconds since the epoch. Transcripts last written before then are not opened. */
  since?: number;
  /** Read transcripts from their start, whatever their bookmarks say. */
  reread?: boolean;
  onProgress?: (doneBytes: number, totalBytes: number) => void;
}

export interface ScanCounts {
  files: number;
  newRequests: number;
  damagedLines: number;
  /** Prompts, tool results, and rows of a type we do not know. */
  rowsWithoutUsage: number;
  unreadable: { path: string; reason: string }[];
}

/** So that a scan which is stopped again and again still gets to the end. */
const BOOKMARK_EVERY_BYTES = 64_000_000;

export function noScanCounts(): ScanCounts {
  return { files: 0, newRequests: 0, damagedLines: 0, rowsWithoutUsage: 0, unreadable: [] };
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
  counts: ScanCounts = noScanCounts(),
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
  const totalBytes = changed.reduce((sum, { stats }) => sum + stats.size, 0);
  let doneBytes = 0;
  let savedBytes = 0;
  for (const transcript of changed) {
    const read = ifReadable(transcript.path, () =>
      readRequests(transcript, reread ? undefined : bookmarks[transcript.path]),
    );
    if (read) {
      counts.newRequests += history.add(read.requests);
      bookmarks[transcript.path] = read.bookmark;
    }
    doneBytes += transcript.stats.size;
    onProgress?.(doneBytes, totalBytes);
    if (doneBytes - savedBytes < BOOKMARK_EVERY_BYTES && transcript !== changed.at(-1)) continue;
    history.saveBookmarks();
    savedBytes = doneBytes;
  }
  for (const bookmark of transcripts.flatMap(({ path }) => bookmarks[path] ?? [])) {
    counts.files++;
    counts.damagedLines += bookmark.damagedLines + Number(bookmark.endsTorn);
    counts.rowsWithoutUsage += bookmark.rowsWithoutUsage;
  }
}
