import { statSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent, writeAtomically } from '../../store/files.ts';

/** The part of our plugin that a host started, or the kind of route that a prompt took. */
type PluginPart = 'hooks' | 'mod' | 'no-mod' | 'swept-route' | 'other-route';

const markerPath = (home: string, host: string, part: PluginPart): string => join(home, 'seen', `${host}-${part}`);

/** Leaves an empty file whose time tells `doctor` what really ran, so that it never starts a host to ask. */
export function noteSeen(home: string, host: string, part: PluginPart): void {
  writeAtomically(markerPath(home, host, part), '');
}

export function lastSeenAt(home: string, host: string, part: PluginPart): number | undefined {
  return ifPresent(() => statSync(markerPath(home, host, part)).mtimeMs);
}
