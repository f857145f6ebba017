import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../core/user-error.ts';
import type { OnUnreadable } from './reader.ts';

/** The files with a matching name under some folders, sorted. A folder that cannot be listed goes to `onUnreadable`. */
export function findFiles(folders: readonly string[], name: RegExp, onUnreadable?: OnUnreadable): string[] {
  const files: string[] = [];
  const visited = new Set<string>();
  const list = (folder: string): Dirent[] => {
    try {
      if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
      const real = realpathSync.native(folder);
      if (visited.has(real)) return [];
      visited.add(real);
      return readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      onUnreadable?.(folder, messageOf(error));
      return [];
    }
  };
  const visit = (folder: string): void => {
    for (const entry of list(folder)) {
      const path = join(folder, entry.name);
      if (name.test(entry.name) && (entry.isFile() || entry.isSymbolicLink())) files.push(path);
      else if (!entry.isFile()) visit(path);
    }
  };
  for (const folder of folders) visit(folder);
  return files.sort();
}
