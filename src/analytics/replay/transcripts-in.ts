import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../core/user-error.ts';

/** The transcripts at a path that a user named: one file, a Claude Code configuration folder, or any other folder. */
export function transcriptsIn(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UserError(`${path}: no such folder or file.`);
  if (stats.isFile()) return [path];
  const folder = existsSync(join(path, 'projects')) ? join(path, 'projects') : path;
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.name.endsWith('.jsonl') && (entry.isFile() || entry.isSymbolicLink()))
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}
