import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from './files.ts';
import { sessionFolder } from './layout.ts';

/** True once for each key in a session. It throws if that cannot be noted, as every repeat would then pass for the first. */
export function isFirstInSession(home: string, session: string, kind: 'challenged' | 'told', key: string): boolean {
  const marker = join(sessionFolder(home, session), kind, key);
  if (existsSync(marker)) return false;
  writeAtomically(marker, '');
  return true;
}
