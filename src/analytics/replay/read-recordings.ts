import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../../config/runtime.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import { outputRules } from '../../rules/output-rules.ts';
import { type TranscriptReader, transcriptStats } from '../../sessions/reader.ts';
import { cacheFolder } from '../../store/layout.ts';
import { keepDerived, recallDerived } from '../savings/derived-files.ts';
import { previewerFor } from './recorded-result.ts';
import { type Recording, toRecording } from './recording.ts';

export interface Source {
  reader: TranscriptReader;
  path: string;
}

export interface Reading {
  sources: readonly Source[];
  /** Keep the recordings in the home, so that the next reading takes in only the transcripts that have changed. */
  isKept?: boolean;
  onProgress?: (done: number, total: number) => void;
}

/** Raise the version when a recording's fields, or the way that they are worked out, change. */
const keptSchema = z.object({
  version: z.literal(1),
  entries: z.array(z.object({ path: z.string(), stamp: z.string(), recording: z.custom<Recording>() })),
});

/** The recordings of the transcripts that can be read. */
export function readRecordings(runtime: Runtime, { sources, isKept, onProgress }: Reading): (Source & Recording)[] {
  const file = join(cacheFolder(runtime.home), 'recordings.json');
  const kept = new Map(
    (isKept ? recallDerived(file, keptSchema) : undefined)?.entries.map((each) => [each.path, each]),
  );
  const method = isKept && fingerprint(JSON.stringify([runtime.settings, outputRules(runtime)]));
  const read = sources.flatMap(({ reader, path }, done) => {
    onProgress?.(done, sources.length);
    try {
      const stats = transcriptStats(reader, path);
      const [stamp, known] = [`${reader.host} ${stats?.size} ${stats?.mtimeMs} ${method}`, kept.get(path)];
      if (known?.stamp === stamp) return { reader, entry: known };
      const recording = toRecording(reader, path, previewerFor(runtime, reader), runtime.settings);
      return { reader, entry: { path, stamp, recording } };
    } catch {
      // The report counts the transcripts that gave no recording.
      return [];
    }
  });
  const entries = read.map(({ entry }) => entry);
  if (isKept && (entries.length !== kept.size || entries.some((entry) => entry !== kept.get(entry.path))))
    keepDerived(runtime, file, { version: 1, entries });
  return read.map(({ reader, entry }) => ({ ...entry.recording, reader, path: entry.path }));
}
