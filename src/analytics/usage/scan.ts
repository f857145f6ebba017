import { transcriptStats } from '../../sessions/reader.ts';
import type { Bookmark } from './bookmarks.ts';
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
  unreadableFiles: number;
}

/** So that a scan which is stopped again and again still gets to the end. */
const BOOKMARK_EVERY_BYTES = 64_000_000;

export function noScanCounts(): ScanCounts {
  return { files: 0, newRequests: 0, damagedLines: 0, rowsWithoutUsage: 0, unreadableFiles: 0 };
}

function isUpToDate(bookmark: Bookmark | undefined, { stats }: TranscriptFile): boolean {
  return bookmark?.bytes === stats.size && bookmark.modifiedAt === stats.mtimeMs;
}

/** Brings a history up to date with some transcripts of its folder. Requests are logged before bookmarks move. */
export function scanTranscripts(
  history: OpenHistory,
  { reader, folder }: Pick<TranscriptFile, 'reader' | 'folder'>,
  paths: readonly string[],
  { since = 0, reread = false, onProgress }: ScanOptions = {},
): ScanCounts {
  const counts = noScanCounts();
  const { bookmarks } = history;
  function ifReadable<Value>(read: () => Value): Value | undefined {
    try {
      return read();
    } catch {
      counts.unreadableFiles++;
      return undefined;
    }
  }
  const transcripts = paths.flatMap((path) => {
    const unreadable = counts.unreadableFiles;
    const stats = ifReadable(() => transcriptStats(reader, path));
    if (!stats) counts.unreadableFiles = unreadable + 1;
    return stats && stats.mtimeMs >= since ? [{ reader, path, folder, stats }] : [];
  });
  const changed = transcripts.filter((transcript) => reread || !isUpToDate(bookmarks[transcript.path], transcript));
  const totalBytes = changed.reduce((sum, { stats }) => sum + stats.size, 0);
  let doneBytes = 0;
  let savedBytes = 0;
  for (const transcript of changed) {
    const read = ifReadable(() => readRequests(transcript, reread ? undefined : bookmarks[transcript.path]));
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
  return counts;
}
