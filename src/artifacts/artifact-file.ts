import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { dayOf } from '../core/time.ts';
import { UserError } from '../core/user-error.ts';
import { appendRecord, ifPresent, namesIn, readLog, readRecord } from '../store/files.ts';
import { artifactPath, artifactsFolder } from '../store/layout.ts';
import { ARTIFACT_ID, artifactInfoSchema } from './index-log.ts';

const isLineList = (value: unknown): boolean => Array.isArray(value) && value.every((line) => typeof line === 'string');
const artifactSchema = z.extend(artifactInfoSchema, {
  lines: z.custom<string[]>(isLineList),
  finalNewline: z.boolean(),
});

export type Artifact = z.infer<typeof artifactSchema>;

/** Gives undefined for an artifact that is not there. Nothing outside the store is ever opened. */
export function readArtifact(home: string, id: string): Artifact | undefined {
  const path = artifactPath(home, id);
  const stats = ARTIFACT_ID.test(id) ? ifPresent(() => lstatSync(path)) : undefined;
  if (stats && !stats.isFile()) throw new UserError(`Artifact ${id} is a link or a folder, so it was not opened.`);
  return stats && readRecord(path, artifactSchema);
}

/** For work over many artifacts, which one damaged file must not stop. `doctor` names such files. */
export function readIntactArtifact(home: string, id: string): Artifact | undefined {
  try {
    return readArtifact(home, id);
  } catch {
    return undefined;
  }
}

export function textOf(artifact: Artifact): string {
  return artifact.lines.join('\n') + (artifact.finalNewline ? '\n' : '');
}

export function storedIds(home: string): string[] {
  return namesIn(artifactsFolder(home))
    .filter((name) => name.endsWith('.json'))
    .map((name) => name.slice(0, -'.json'.length))
    .filter((id) => ARTIFACT_ID.test(id));
}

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
