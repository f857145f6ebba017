import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from './files.ts';
import { sessionFolder } from './layout.ts';

/** True once for each key in a session. It throws if that cannot be noted, as the repeat would then be refused too. */
export function takeFirstChallenge(home: string, session: string, key: string): boolean {
  const marker = join(sessionFolder(home, session), 'challenged', key);
  if (existsSync(marker)) return false;
  writeAtomically(marker, '');
  return true;
}
