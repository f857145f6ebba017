import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../config/runtime.ts';
import { fingerprint } from '../core/fingerprint.ts';
import { despiteFaults } from '../store/faults.ts';
import { namesIn, readDerived, readRecord, writeAtomically } from '../store/files.ts';
import { cacheFolder, fileNameFor } from '../store/layout.ts';
import { namespaceFolder, outerRuntime, type Scope } from '../store/namespace.ts';

export const PRIORITIES = ['critical', 'normal', 'archive'] as const;
export type Priority = (typeof PRIORITIES)[number];

export interface Memory {
  key: string;
  content: string;
  tags: string[];
  priority: Priority;
  scope: Scope;
  /** Milliseconds since the epoch. */
  createdAt: number;
  updatedAt: number;
}

// Schemas are built on demand, because every hook loads this file and few read a memory.
const storedSchema = (): z.ZodMiniType<Omit<Memory, 'scope'> & { version: 1 }> =>
  z.object({
    version: z.literal(1),
    key: z.string(),
    content: z.string(),
    tags: z.array(z.string()),
    priority: z.enum(PRIORITIES),
    createdAt: z.number(),
    updatedAt: z.number(),
  });

const isMemory = (value: Partial<Memory> | null): boolean =>
  typeof value?.key === 'string' && typeof value.content === 'string' && Array.isArray(value.tags);
const packSchema = (): z.ZodMiniType<{ version: 1; changedAt: number; memories: Memory[] }> =>
  z.object({
    version: z.literal(1),
    changedAt: z.number(),
    memories: z.custom<Memory[]>((value) => Array.isArray(value) && value.every(isMemory)),
  });

/** Below this, reading the files costs no more than reading a pack of them. */
const MIN_PACKED_MEMORIES = 20;
/** A second change within one tick of a folder's clock would leave its time as it was. FAT ticks every two seconds. */
const SETTLED_MS = 2000;

const folderOf = (runtime: Runtime, scope: Scope): string => join(namespaceFolder(runtime, scope), 'memories');

function pathOf(runtime: Runtime, scope: Scope, key: string): string {
  return join(folderOf(runtime, scope), `${fileNameFor(key.normalize())}.json`);
}

function packPath(runtime: Runtime, scope: Scope): string {
  return join(cacheFolder(runtime.home), 'memories', `${fingerprint(folderOf(runtime, scope))}.json`);
}

function memoryAt(path: string, scope: Scope, schema = storedSchema()): Memory | undefined {
  const stored = readRecord(path, schema);
  if (!stored) return undefined;
  const { version: _version, ...memory } = stored;
  return { ...memory, scope };
}

export function readMemory(runtime: Runtime, scope: Scope, key: string): Memory | undefined {
  return memoryAt(pathOf(runtime, scope, key), scope);
}

/** One file per memory, so that saves made at the same moment cannot undo each other. */
export function writeMemory(runtime: Runtime, { scope, ...memory }: Memory): void {
  writeAtomically(pathOf(runtime, scope, memory.key), `${JSON.stringify({ version: 1, ...memory }, null, 2)}\n`);
  rmSync(packPath(runtime, scope), { force: true });
}

/** Says whether there was such a memory. */
export function removeMemory(runtime: Runtime, scope: Scope, key: string): boolean {
  const path = pathOf(runtime, scope, key);
  const existed = existsSync(path);
  rmSync(path, { force: true });
  rmSync(packPath(runtime, scope), { force: true });
  return existed;
}

/** Every memory of one scope. A damaged one is left out, and recorded for `doctor`. */
export function memoriesIn(runtime: Runtime, scope: Scope): Memory[] {
  const folder = folderOf(runtime, scope);
  const schema = storedSchema();
  return namesIn(folder)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => despiteFaults(runtime.home, 'memory', () => memoryAt(join(folder, name), scope, schema)) ?? []);
}

/** The same as `memoriesIn`, from one derived file for as long as the folder has not changed. */
export function packedMemoriesIn(runtime: Runtime, scope: Scope): Memory[] {
  const changedAt = statSync(folderOf(runtime, scope), { throwIfNoEntry: false })?.mtimeMs;
  if (changedAt === undefined) return [];
  const path = packPath(runtime, scope);
  const pack = existsSync(path) ? readDerived(path, packSchema()) : undefined;
  if (pack?.changedAt === changedAt) return pack.memories;
  const isSettled = runtime.now() - changedAt > SETTLED_MS;
  const memories = memoriesIn(runtime, scope);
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
