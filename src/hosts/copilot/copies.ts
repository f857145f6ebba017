import { accessSync, constants, existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import { makeFolder, namesIn } from '../../store/files.ts';
import { sessionsFolder } from './folders.ts';

// The client asks before its tools open our store, but not its own folder for the session. So the way back leads to
// copies in there, and no permission has to be granted.

const COPIES = 'spillway';
/** Matches the end of any session's folder of copies, as a forked session reads those of its parent. */
export const ANY_COPIES_FOLDER = /session-state[\\/][\w-]+[\\/]spillway\b/g;

/** Gives undefined where the client keeps no folder for the session. */
export function copiesFolder(env: NodeJS.ProcessEnv, session: string): string | undefined {
  const folder = join(sessionsFolder(env), session);
  return existsSync(folder) ? join(folder, COPIES) : undefined;
}

/** Throws if no copy could be left, before a saving is recorded for it. */
export function prepareCopies(folder: string): void {
  makeFolder(folder);
  accessSync(folder + sep, constants.W_OK);
}

export function allCopiesFolders(env: NodeJS.ProcessEnv): string[] {
  const sessions = sessionsFolder(env);
  return namesIn(sessions)
    .map((session) => join(sessions, session, COPIES))
    .filter(existsSync);
}
