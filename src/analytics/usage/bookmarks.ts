import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import { readDerived, writeAtomically } from '../../store/files.ts';
import { cacheFolder } from '../../store/layout.ts';
import { loggedBytes, loggedDays } from './history-log.ts';

/** A transcript as it was when it was last read, and what that reading passed over. */
const bookmarkSchema = z.object({
  bytes: z.number(),
  modifiedAt: z.number(),
  damagedLines: z.number(),
  rowsWithoutUsage: z.number(),
});

/** By the transcript's path. */
export type Bookmarks = Record<string, z.infer<typeof bookmarkSchema>>;

/** Raised when the scan learns to read more from a row, so that the transcripts that remain are read again. */
const VERSION = 4;

const fileSchema = z.object({
  version: z.literal(VERSION),
  historyBytes: z.record(z.string(), z.number()),
  transcripts: z.record(z.string(), bookmarkSchema),
});

const pathOf = (home: string, history: string): string => join(cacheFolder(home), 'usage', `${basename(history)}.json`);

/** A bookmark vouches that the history holds all of its transcript, so all are void once the history has shrunk. */
export function readBookmarks(home: string, history: string): Bookmarks {
  const saved = readDerived(pathOf(home, history), fileSchema);
  const isIntact = Object.entries(saved?.historyBytes ?? {}).every(
    ([day, bytes]) => loggedBytes(history, day) >= bytes,
  );
  return saved && isIntact ? saved.transcripts : {};
}

export function saveBookmarks(home: string, history: string, transcripts: Bookmarks): void {
  const historyBytes = Object.fromEntries(loggedDays(history).map((day) => [day, loggedBytes(history, day)]));
  writeAtomically(pathOf(home, history), JSON.stringify({ version: VERSION, historyBytes, transcripts }));
}
