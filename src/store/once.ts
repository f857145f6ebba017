import { existsSync, rmSync } from 'node:fs';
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

const offMarker = (home: string, session: string): string => join(sessionFolder(home, session), 'off');

/** Whether the user has turned Spillway off for this session alone. It holds after a resume too. */
export function isSwitchedOff(home: string, session: string): boolean {
  return existsSync(offMarker(home, session));
}

export function switchSession(home: string, session: string, isOn: boolean): void {
  if (isOn) rmSync(offMarker(home, session), { force: true });
  else writeAtomically(offMarker(home, session), '');
}
