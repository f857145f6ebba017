import { existsSync, lstatSync } from 'node:fs';
import { customAlphabet } from 'nanoid/non-secure';
import * as z from 'zod/mini';
import { linesOf } from '../core/lines.ts';
import { UserError } from '../core/user-error.ts';
import { ifPresent, namesIn, readRecord, writeAtomically } from '../store/files.ts';
import { artifactPath, artifactsFolder } from '../store/layout.ts';
import { ARTIFACT_ID, type ArtifactInfo, artifactInfoSchema, indexArtifact } from './index-log.ts';

const isLineList = (value: unknown): boolean => Array.isArray(value) && value.every((line) => typeof line === 'string');
const artifactSchema = z.extend(artifactInfoSchema, {
  lines: z.custom<string[]>(isLineList),
  finalNewline: z.boolean(),
});

export type Artifact = z.infer<typeof artifactSchema>;
export type NewArtifact = Omit<ArtifactInfo, 'version' | 'lineCount' | 'chars'>;

// Ids name files that only their owner can read, so they need to be unique, not secret.
const randomId = customAlphabet('0123456789abcdefghijklmnopqrstuvwxyz', 8);

export function newArtifactId(home: string): string {
  const id = randomId();
  return existsSync(artifactPath(home, id)) ? newArtifactId(home) : id;
}

/**
 * Stores text whose secrets are already masked. The lines come first in the file, so that line N of the output is
 * line N of the file for an agent that has only a read or grep tool.
 */
export function saveArtifact(home: string, details: NewArtifact, text: string): ArtifactInfo {
  const lines = linesOf(text);
  const info: ArtifactInfo = { version: 1, ...details, lineCount: lines.length, chars: text.length };
  const rest = JSON.stringify({ finalNewline: text.endsWith('\n'), ...info }).slice(1);
  // Indented, the array comes with one line to a member, in a single native pass.
  const members = JSON.stringify(lines, null, 1).slice('[\n '.length, -'\n]'.length);
  writeAtomically(artifactPath(home, info.id), `{"lines":[${members}\n],${rest}\n`);
  indexArtifact(home, info);
  return info;
}

/** Gives undefined for an artifact that is not there. Nothing outside the store is ever opened. */
export function readArtifact(home: string, id: string): Artifact | undefined {
  const path = artifactPath(home, id);
  const stats = ARTIFACT_ID.test(id) ? ifPresent(() => lstatSync(path)) : undefined;
  if (stats && !stats.isFile()) throw new UserError(`Artifact ${id} is a link or a folder, so it was not opened.`);
  return stats && readRecord(path, artifactSchema);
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
