import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { noteSession, noteSessionEnded, readSessionRecord, sessionFolders } from '../../artifacts/session-life.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { query } from '../kit/sqlite.ts';
import { stateFolder } from './locations.ts';

/** It also lists the archived sessions, and the branches that a user can go back to. */
const KEPT = 'SELECT session_id AS id FROM session_windows';

/**
 * Notes which sessions an agent's database holds, as OpenClaw's own clean-up deletes some with no word to a plugin.
 * Only one that was seen there can be missed there, because a setting can keep sessions elsewhere.
 */
export function noteKeptSessions({ home, env, settings }: Runtime, origin: Origin, agent = 'main'): void {
  if (settings.enabled) noteSession(home, origin);
  const database = join(stateFolder(env), 'agents', agent, 'agent', 'openclaw-agent.sqlite');
  if (!existsSync(database)) return;
  // These are read first, so that a session which another process starts meanwhile is not taken for deleted.
  const records = sessionFolders(home).flatMap((folder) => readSessionRecord(folder) ?? []);
  const kept = new Set(query(database, KEPT).map(({ id }) => id));
  for (const { session, copies: [copy] = [] } of records) {
    if (kept.has(session) && !copy) noteSession(home, { session, hostCopies: [database] });
    if (!kept.has(session) && copy === database) noteSessionEnded(home, { session, hostCopies: [] });
  }
}
