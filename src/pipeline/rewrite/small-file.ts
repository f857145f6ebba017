import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { linesOf } from '../../core/lines.ts';
import { SMALL_FILE_MAX_BYTES } from './plan.ts';

/** Whether this is an ordinary file that could be shown whole without reaching the cap. */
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
