import { existsSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS } from '../core/time.ts';
import { ifPresent, writeAtomically } from '../store/files.ts';
import { sessionFolder } from '../store/layout.ts';
import { INDEX_FILE } from './index-log.ts';

/** A session that was killed never says that it ended, so it counts as live until it has been silent this long. */
const SILENCE_MS = DAY_MS;
const ENDED_MARKER = 'ended';

export function noteSessionActive(home: string, session: string, now: number): void {
  const folder = sessionFolder(home, session);
  if (!existsSync(folder)) return;
  rmSync(join(folder, ENDED_MARKER), { force: true });
  utimesSync(folder, new Date(now), new Date(now));
}

export function noteSessionEnded(home: string, session: string): void {
  const folder = sessionFolder(home, session);
  if (existsSync(folder)) writeAtomically(join(folder, ENDED_MARKER), '');
}

const changedAt = (path: string): number => ifPresent(() => statSync(path).mtimeMs) ?? 0;

export function lastActiveAt(folder: string): number {
  return Math.max(changedAt(folder), changedAt(join(folder, INDEX_FILE)));
}

export function isLive(folder: string, now: number): boolean {
  const endedAt = changedAt(join(folder, ENDED_MARKER));
  const hasEnded = endedAt > 0 && endedAt >= changedAt(join(folder, INDEX_FILE));
  return !hasEnded && now - lastActiveAt(folder) < SILENCE_MS;
}
