import { existsSync } from 'node:fs';
import { join, parse } from 'node:path';
import { noteSession, noteSessionEnded, readSessionRecord, sessionFolders } from '../../artifacts/session-life.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { query } from '../kit/sqlite.ts';
import type { OpenClawApi } from './api.ts';

/** It also lists the archived sessions, and the branches that a user can go back to. */
const KEPT = 'SELECT session_id AS id FROM session_windows';

/** The files that the setting `session.store`, or its default, may stand for. */
export function databasesOf({ runtime }: OpenClawApi, agentId = 'main'): string[] {
  const store = runtime.agent.session.resolveStorePath(runtime.config.current().session?.store, { agentId });
  const { dir, base, name } = parse(store);
  const stem = base === 'sessions.json' ? 'openclaw-agent' : name;
  const names = ['../agent/openclaw-agent', stem, `${stem}.${agentId}`];
  return names.map((each) => join(dir, `${each}.sqlite`)).filter(existsSync);
}

/**
 * Notes which sessions an agent's databases hold, as OpenClaw's own clean-up deletes some with no word to a plugin.
 * Only one that was seen in a database can be missed there.
 */
export function noteKeptSessions({ home, settings }: Runtime, origin: Origin, databases: readonly string[]): void {
  if (settings.enabled) noteSession(home, origin);
  for (const database of databases) {
    // These are read first, so that a session which another process starts meanwhile is not taken for deleted.
    const records = sessionFolders(home).flatMap((folder) => readSessionRecord(folder) ?? []);
    const kept = new Set(query(database, KEPT).map(({ id }) => id));
    for (const { session, copies: [copy] = [] } of records) {
      if (kept.has(session) && !copy) noteSession(home, { session, hostCopies: [database] });
      if (!kept.has(session) && copy === database) noteSessionEnded(home, { session, hostCopies: [] });
    }
  }
}
