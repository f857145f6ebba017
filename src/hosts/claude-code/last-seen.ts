import { statSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent, writeAtomically } from '../../store/files.ts';

/** Which part of the plugin a session started. `doctor` reports what really ran, and never starts the client to ask. */
export type PluginPart = 'mod' | 'hooks';

const pathOf = (home: string, part: PluginPart): string => join(home, 'seen', `claude-code-${part}`);

export function noteSeen(home: string, part: PluginPart): void {
  writeAtomically(pathOf(home, part), '');
}

export function lastSeenAt(home: string, part: PluginPart): number | undefined {
  return ifPresent(() => statSync(pathOf(home, part)).mtimeMs);
}
