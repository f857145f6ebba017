import { join } from 'node:path';
import * as z from 'zod/mini';
import { appendRecord, readLog } from '../store/append-log.ts';
import { sessionFolder } from '../store/layout.ts';

const PARENTS_FILE = 'parents.jsonl';
const parentsSchema = z.object({ version: z.literal(1), sessions: z.array(z.string()) });

/** A session, and then every session that it came from. */
export function lineageOf(home: string, session: string): string[] {
  const { records } = readLog(join(sessionFolder(home, session), PARENTS_FILE), parentsSchema);
  return [...new Set([session, ...records.flatMap(({ sessions }) => sessions)])];
}

/** Records a fork, a resume under a new id or a fresh start. The session may then fetch what its parent could. */
export function noteParent(home: string, session: string, parent: string): void {
  if (lineageOf(home, session).includes(parent)) return;
  appendRecord(join(sessionFolder(home, session), PARENTS_FILE), { version: 1, sessions: lineageOf(home, parent) });
}
