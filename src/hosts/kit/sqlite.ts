import { statSync } from 'node:fs';
import { messageOf } from '../../core/user-error.ts';
import { asCount, asText, type Fields } from '../../sessions/fields.ts';
import type { TranscriptStats } from '../../sessions/reader.ts';

interface Sqlite {
  DatabaseSync: new (
    path: string,
    options: { readOnly: true; timeout: number },
  ) => { prepare(sql: string): { all(...values: string[]): Fields[] }; close(): void };
}

const BUSY_TIMEOUT_MS = 2000;

/** Runs one query on a host's database, which is never written to. */
export function query(database: string, sql: string, ...values: string[]): Fields[] {
  const sqlite = process.getBuiltinModule?.('node:sqlite') as Sqlite | undefined;
  if (!sqlite)
    throw new Error(`Node ${process.versions.node} cannot read SQLite. Run Spillway with Node 22.13 or later.`);
  const opened = new sqlite.DatabaseSync(database, { readOnly: true, timeout: BUSY_TIMEOUT_MS });
  try {
    return opened.prepare(sql).all(...values);
  } finally {
    opened.close();
  }
}

/** A session in a database is a transcript whose path is `DATABASE#SESSION`. `sql` selects the sessions' `id`. */
export function sessionPaths(
  database: string,
  sql: string,
  onUnreadable?: (path: string, reason: string) => void,
): string[] {
  try {
    return query(database, sql).map(({ id }) => `${database}#${encodeURIComponent(asText(id))}`);
  } catch (error) {
    onUnreadable?.(database, `${database}: ${messageOf(error)}`);
    return [];
  }
}

export function splitSessionPath(path: string): [database: string, session: string] | undefined {
  const [, database, session = ''] = /^(.+)#([^#\\/]+)$/s.exec(path) ?? [];
  return database && statSync(database, { throwIfNoEntry: false })?.isFile()
    ? [database, decodeURIComponent(session)]
    : undefined;
}

/** `sql` selects a session's `size` and the time when it was last `changed`. */
export function sessionStats(path: string, sql: string): TranscriptStats | undefined {
  const [database, session = ''] = splitSessionPath(path) ?? [];
  const row = database === undefined ? undefined : query(database, sql, session)[0];
  return row && { size: asCount(row.size), mtimeMs: asCount(row.changed) };
}
