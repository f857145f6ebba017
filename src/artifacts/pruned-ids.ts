import { join } from 'node:path';
import * as z from 'zod/mini';
import { dayOf } from '../core/time.ts';
import { appendRecord, readLog } from '../store/append-log.ts';
import { namesIn } from '../store/files.ts';

const prunedSchema = z.object({ version: z.literal(1), at: z.number(), ids: z.array(z.string()) });

export function prunedFolder(home: string): string {
  return join(home, 'pruned');
}

export function notePruned(home: string, ids: readonly string[], at: number): void {
  appendRecord(join(prunedFolder(home), `${dayOf(at)}.jsonl`), { version: 1, at, ids });
}

/** When an artifact was pruned, so that an agent asking for it gets a final answer and does not retry. */
export function prunedAt(home: string, idPrefix: string): number | undefined {
  return namesIn(prunedFolder(home))
    .flatMap((name) => readLog(join(prunedFolder(home), name), prunedSchema).records)
    .find(({ ids }) => ids.some((id) => id.startsWith(idPrefix)))?.at;
}
