import { createHash } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { plainText } from '../core/terminal-text.ts';
import { messageOf } from '../core/user-error.ts';
import { wordFilterOf } from '../search/word-filter.ts';
import { recordFault } from '../store/faults.ts';
import { writeAtomically } from '../store/files.ts';
import { cacheFolder } from '../store/layout.ts';
import { type Artifact, readIntactArtifact, storedIds } from './artifact-file.ts';

/** What a search needs to know of an artifact before it opens it. */
export interface IndexEntry extends Pick<Artifact, 'id' | 'at' | 'session' | 'project' | 'tool'> {
  filter: Uint8Array;
}

interface SearchIndex {
  entries: IndexEntry[];
  /** Artifacts that could not be read. */
  damaged: number;
  /** Artifacts left for the next search, because time ran out. */
  pending: number;
}

type Row = [id: string, at: number, session: string, project: string, tool: string, filterBytes: number];

/** A shard holds the artifacts whose ids start alike, so that a new artifact rewrites only a small file. */
const SHARDS = '0123456789abcdefghijklmnopqrstuvwxyz';
const DIGEST_BYTES = 20;
const NEWLINE = 10;

const shardPath = (home: string, shard: string): string => join(cacheFolder(home), 'search-v1', `${shard}.bin`);
const digestOf = (body: Uint8Array): Buffer => createHash('sha1').update(body).digest();

/** A damaged filter would hide lines in silence, so a shard that cannot be read whole and intact counts as empty. */
function readShard(path: string): IndexEntry[] {
  let file: Buffer;
  try {
    file = readFileSync(path);
  } catch {
    return [];
  }
  const body = file.subarray(DIGEST_BYTES);
  if (!digestOf(body).equals(file.subarray(0, DIGEST_BYTES))) return [];
  let offset = body.indexOf(NEWLINE) + 1;
  const rows: Row[] = JSON.parse(body.toString('utf8', 0, offset));
  return rows.map(([id, at, session, project, tool, bytes]) => {
    const filter = new Uint8Array(body.buffer, body.byteOffset + offset, bytes);
    offset += bytes;
    return { id, at, session, project, tool, filter };
  });
}

function writeShard(home: string, path: string, entries: readonly IndexEntry[]): void {
  const rows = entries.map(
    ({ id, at, session, project, tool, filter }): Row => [id, at, session, project, tool, filter.length],
  );
  const body = Buffer.concat([Buffer.from(`${JSON.stringify(rows)}\n`), ...entries.map(({ filter }) => filter)]);
  try {
    if (entries.length === 0) rmSync(path, { force: true });
    else writeAtomically(path, Buffer.concat([digestOf(body), body]));
  } catch (error) {
    recordFault(home, 'search index', messageOf(error));
  }
}

function entryOf(home: string, id: string): IndexEntry | undefined {
  const artifact = readIntactArtifact(home, id);
  if (!artifact) return undefined;
  const { at, session, project, tool, subject, lines } = artifact;
  return { id, at, session, project, tool, filter: wordFilterOf(`${subject}\n${lines.map(plainText).join('\n')}`) };
}

/**
 * Brings the index level with the store, and gives the entries of the wanted artifacts. Others are not indexed now.
 * No tool hook does this, so they pay nothing for it.
 */
export function openSearchIndex(home: string, isWanted: (id: string) => boolean, hasTime: () => boolean): SearchIndex {
  const stored = new Map(Array.from(SHARDS, (shard) => [shard, new Set<string>()]));
  for (const id of storedIds(home)) stored.get(id.charAt(0))?.add(id);
  const index: SearchIndex = { entries: [], damaged: 0, pending: 0 };
  for (const [shard, unseen] of stored) {
    const path = shardPath(home, shard);
    const known = readShard(path);
    const entries = known.filter(({ id }) => unseen.delete(id));
    const keptCount = entries.length;
    for (const id of [...unseen].filter(isWanted)) {
      const inTime = hasTime();
      const entry = inTime ? entryOf(home, id) : undefined;
      if (entry) entries.push(entry);
      else index[inTime ? 'damaged' : 'pending']++;
    }
    if (keptCount < known.length || keptCount < entries.length) writeShard(home, path, entries);
    index.entries.push(...entries.filter(({ id }) => isWanted(id)));
  }
  return index;
}

/** The index tells which words a text had, so it must not outlive the text. */
export function dropRemovedFromIndex(home: string): void {
  const never = (): boolean => false;
  openSearchIndex(home, never, never);
}
