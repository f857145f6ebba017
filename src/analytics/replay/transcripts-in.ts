import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../core/user-error.ts';
import type { TranscriptReader } from '../../sessions/reader.ts';

/** The transcripts at a path that a user named: one file, a host's configuration folder, or any other folder. */
export function transcriptsIn(reader: TranscriptReader, path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UserError(`${path}: no such folder or file.`);
  if (stats.isFile()) return [path];
  return reader.find([existsSync(join(path, 'projects')) ? join(path, 'projects') : path]);
}
