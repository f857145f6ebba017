import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { linesOf } from '../../core/lines.ts';

const SMALL_FILE_MAX_BYTES = 256 * 1024;

/** Whether this is an ordinary file of at most `maxLines` lines, which a host would show whole. */
export function isSmallFile(path: string, cwd: string, maxLines: number): boolean {
  try {
    const file = resolve(cwd, path);
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > SMALL_FILE_MAX_BYTES) return false;
    return linesOf(readFileSync(file, 'latin1')).length <= maxLines;
  } catch {
    return false;
  }
}
