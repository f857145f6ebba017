import { statSync } from 'node:fs';
import { total } from '../../core/lists.ts';
import { messageOf } from '../../core/user-error.ts';
import { asCount, asText, type Fields } from '../../sessions/fields.ts';
import type { OnUnreadable, TranscriptStats } from '../../sessions/reader.ts';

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

/** A session in a database is a transcript whose path is `DATABASE#SESSION`. `select` gives the sessions' `id`. */
export function sessionPaths(database: string, select: () => Fields[], onUnreadable?: OnUnreadable): string[] {
  try {
    return [...new Set(select().map(({ id }) => `${database}#${encodeURIComponent(asText(id))}`))];
  } catch (error) {
    onUnreadable?.(database, messageOf(error));
    return [];
  }
}

export function splitSessionPath(path: string): [database: string, session: string] | undefined {
  const [, database, session = ''] = /^(.+)#([^#\\/]+)$/s.exec(path) ?? [];
  return database && statSync(database, { throwIfNoEntry: false })?.isFile()
    ? [database, decodeURIComponent(session)]
    : undefined;
}

/** `select` gives the `size` of a session in each table that holds it, and the time when it was last `changed` there. */
export function sessionStats(
  path: string,
  select: (database: string, session: string) => Fields[],
): TranscriptStats | undefined {
  const stored = splitSessionPath(path);
  if (!stored) return undefined;
  const rows = select(...stored);
  const mtimeMs = Math.max(...rows.map(({ changed }) => asCount(changed)));
  return { size: total(rows, ({ size }) => asCount(size)), mtimeMs };
}
