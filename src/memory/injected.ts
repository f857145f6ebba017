import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { appendRecord, readLog } from '../store/files.ts';
import { sessionFolder } from '../store/layout.ts';

const pathOf = (home: string, session: string): string => join(sessionFolder(home, session), 'injected.jsonl');

/** The keys of all that the session's present context has been given. */
export function injectedKeys(home: string, session: string): Set<string> {
  const path = pathOf(home, session);
  if (!existsSync(path)) return new Set();
  const { records } = readLog(path, z.object({ version: z.literal(1), keys: z.array(z.string()) }));
  return new Set(records.flatMap(({ keys }) => keys));
}

/** Call this before injecting: what cannot be noted would come again at every prompt. */
export function noteInjected(home: string, session: string, keys: readonly string[]): void {
  if (keys.length > 0) appendRecord(pathOf(home, session), { version: 1, keys });
}

export function openNewContext(home: string, session: string): void {
  rmSync(pathOf(home, session), { force: true });
}
