import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../config/runtime.ts';
import { fingerprint } from '../core/fingerprint.ts';
import { readDerived, writeAtomically } from '../store/files.ts';
import { cacheFolder } from '../store/layout.ts';
import { outerRuntime, type Scope } from '../store/namespace.ts';
import { type Saved, type Shelf, shelfOf } from '../store/shelf.ts';

export const PRIORITIES = ['critical', 'normal', 'archive'] as const;
export type Priority = (typeof PRIORITIES)[number];

const memorySchema = z.object({
  version: z.literal(1),
  key: z.string(),
  content: z.string(),
  tags: z.array(z.string()),
  priority: z.enum(PRIORITIES),
  /** Milliseconds since the epoch. */
  createdAt: z.number(),
  updatedAt: z.number(),
});

export type Memory = Saved<z.infer<typeof memorySchema>>;

const isMemory = (value: Partial<Memory> | null): boolean =>
  typeof value?.key === 'string' && typeof value.content === 'string' && Array.isArray(value.tags);
const packSchema = z.object({
  version: z.literal(1),
  changedAt: z.number(),
  memories: z.custom<Memory[]>((value) => Array.isArray(value) && value.every(isMemory)),
});

/** Below this, reading the files costs no more than reading a pack of them. */
const MIN_PACKED_MEMORIES = 20;
/** A second change within one tick of a folder's clock would leave its time as it was. FAT ticks every two seconds. */
const SETTLED_MS = 2000;

const packPath = (home: string, folder: string): string =>
  join(cacheFolder(home), 'memories', `${fingerprint(folder)}.json`);

export function memoryShelf(runtime: Runtime, scope: Scope): Shelf<Memory> {
  const dropPack = (folder: string): void => rmSync(packPath(runtime.home, folder), { force: true });
  return shelfOf(runtime, scope, 'memories', memorySchema, dropPack);
}

const memoriesIn = (runtime: Runtime, scope: Scope): Memory[] => memoryShelf(runtime, scope).list();

/** The same as `memoriesIn`, from one derived file for as long as the folder has not changed. */
export function packedMemoriesIn(runtime: Runtime, scope: Scope): Memory[] {
  const { folder, list } = memoryShelf(runtime, scope);
  const changedAt = statSync(folder, { throwIfNoEntry: false })?.mtimeMs;
  if (changedAt === undefined) return [];
  const path = packPath(runtime.home, folder);
  const pack = existsSync(path) ? readDerived(path, packSchema) : undefined;
  if (pack?.changedAt === changedAt) return pack.memories;
  const isSettled = runtime.now() - changedAt > SETTLED_MS;
  const memories = list();
  if (isSettled && memories.length >= MIN_PACKED_MEMORIES) {
    writeAtomically(path, JSON.stringify({ version: 1, changedAt, memories }));
  }
  return memories;
}

/** What this project sees: its own memories, and the user-wide ones whose keys it does not use. */
export function visibleMemories(runtime: Runtime, read: typeof memoriesIn = memoriesIn): Memory[] {
  const own = read(runtime, 'project');
  const outer = outerRuntime(runtime);
  const shared = outer ? visibleMemories(outer, read) : read(runtime, 'user');
  const keys = new Set(shared.length > 0 ? own.map(({ key }) => key) : []);
  return own.concat(shared.filter(({ key }) => !keys.has(key)));
}
