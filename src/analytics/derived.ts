import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../config/runtime.ts';
import { type TranscriptReader, type TranscriptStats, transcriptStats } from '../sessions/reader.ts';
import { readDerived, writeAtomically } from '../store/files.ts';
import { cacheFolder } from '../store/layout.ts';

// These files only save time, so a report must work without them: on a full disk, or in a read-only home.

export function recallDerived<Value>(path: string, schema: z.ZodMiniType<Value>): Value | undefined {
  try {
    return readDerived(path, schema);
  } catch {
    return undefined;
  }
}

export function keepDerived({ settings }: Runtime, path: string, record: object): void {
  try {
    if (settings.trackSavings) writeAtomically(path, JSON.stringify(record));
  } catch {
    // The next report derives it again.
  }
}

export interface Source {
  reader: TranscriptReader;
  path: string;
}

export interface Reading {
  sources: readonly Source[];
  onProgress?: (done: number, total: number) => void;
}

/** Those of the transcripts that were written to since a time, with their sizes. */
export function changedSince(sources: readonly Source[], since: number): (Source & TranscriptStats)[] {
  return sources.flatMap((source) => {
    try {
      const { size, mtimeMs } = transcriptStats(source.reader, source.path) ?? { size: 0, mtimeMs: -1 };
      return mtimeMs >= since ? { ...source, size, mtimeMs } : [];
    } catch {
      return [];
    }
  });
}

/** Raise the version when anything that is kept this way changes its fields, or how it is worked out. */
const keptSchema = z.object({
  version: z.literal(2),
  entries: z.array(z.object({ path: z.string(), stamp: z.string(), value: z.unknown() })),
});

/**
 * Works something out from each transcript that can be read. With `keep`, the values stay in the file of that name until
 * their transcript or `method` changes, or a reading leaves them out.
 */
export function fromEachTranscript<Value extends object>(
  runtime: Runtime,
  { sources, onProgress }: Reading,
  derive: (source: Source) => Value,
  keep?: { name: string; method: string },
): (Source & Value)[] {
  const file = keep && join(cacheFolder(runtime.home), `${keep.name}.json`);
  const kept = new Map((file ? recallDerived(file, keptSchema) : undefined)?.entries.map((each) => [each.path, each]));
  const read = sources.flatMap(({ reader, path }, done) => {
    onProgress?.(done, sources.length);
    try {
      const stats = transcriptStats(reader, path);
      const [stamp, known] = [`${reader.host} ${stats?.size} ${stats?.mtimeMs} ${keep?.method}`, kept.get(path)];
      return { reader, entry: known?.stamp === stamp ? known : { path, stamp, value: derive({ reader, path }) } };
    } catch {
      // Each report counts the transcripts that gave nothing.
      return [];
    }
  });
  const entries = read.map(({ entry }) => entry);
  if (file && (entries.length !== kept.size || entries.some((entry) => entry !== kept.get(entry.path))))
    keepDerived(runtime, file, { version: 2, entries });
  return read.map(({ reader, entry }) => ({ ...(entry.value as Value), reader, path: entry.path }));
}
