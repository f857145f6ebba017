import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod/mini';
import type { Runtime } from '../config/runtime.ts';
import { despiteFaults } from './faults.ts';
import { namesIn, readRecord, writeAtomically } from './files.ts';
import { fileNameFor } from './layout.ts';
import { namespaceFolder, type Scope } from './namespace.ts';

export type Saved<Stored> = Omit<Stored, 'version'> & { scope: Scope };

/** The memories or the skills of one scope. Each has a file, so that saves made at the same moment cannot undo each other. */
export interface Shelf<Item> {
  folder: string;
  read(name: string): Item | undefined;
  /** A damaged one is left out, and recorded for `doctor`. */
  list(): Item[];
  /** The item must be checked and masked. */
  write(name: string, item: Item): void;
  /** Says whether there was such an item. */
  remove(name: string): boolean;
}

export function shelfOf<Stored extends { version: 1 }>(
  runtime: Runtime,
  scope: Scope,
  kind: 'memories' | 'skills',
  schema: z.ZodMiniType<Stored>,
  onChange?: (folder: string) => void,
): Shelf<Saved<Stored>> {
  const folder = join(namespaceFolder(runtime, scope), kind);
  const pathOf = (name: string): string => join(folder, `${fileNameFor(name.normalize())}.json`);
  const itemAt = (path: string): Saved<Stored> | undefined => {
    const stored = readRecord(path, schema);
    if (!stored) return undefined;
    const { version: _version, ...item } = stored;
    return { ...item, scope };
  };
  return {
    folder,
    read: (name) => itemAt(pathOf(name)),
    list: () =>
      namesIn(folder)
        .filter((name) => name.endsWith('.json'))
        .flatMap((name) => despiteFaults(runtime.home, kind, () => itemAt(join(folder, name))) ?? []),
    write(name, { scope: _scope, ...item }) {
      writeAtomically(pathOf(name), `${JSON.stringify({ version: 1, ...item }, null, 2)}\n`);
      onChange?.(folder);
    },
    remove(name) {
      const existed = existsSync(pathOf(name));
      rmSync(pathOf(name), { force: true });
      onChange?.(folder);
      return existed;
    },
  };
}
