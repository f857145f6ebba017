import { appendFileSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type * as z from 'zod/mini';
import { ifPresent, makeFolder, OWNER_ONLY_FILE, parseRecord } from './files.ts';

/** One write with a newline on both sides: a line torn by a kill then cannot take the next record with it. */
export function appendRecord(path: string, record: object): void {
  makeFolder(dirname(path));
  appendFileSync(path, `\n${JSON.stringify(record)}\n`, { mode: OWNER_ONLY_FILE });
}

export interface LogContents<Value> {
  records: Value[];
  /** Lines that were torn or are not records of this kind. */
  skipped: number;
}

export function readLog<Value>(path: string, schema: z.ZodMiniType<Value>): LogContents<Value> {
  const contents: LogContents<Value> = { records: [], skipped: 0 };
  for (const line of ifPresent(() => readFileSync(path, 'utf8'))?.split('\n') ?? []) {
    if (line === '') continue;
    const record = parseRecord(line, schema);
    if (record === undefined) contents.skipped++;
    else contents.records.push(record);
  }
  return contents;
}
