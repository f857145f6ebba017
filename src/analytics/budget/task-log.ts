import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../../config/runtime.ts';
import { appendRecord, readLog } from '../../store/append-log.ts';
import type { TaskKind } from './task-kinds.ts';

const loggedTaskSchema = z.object({
  version: z.literal(1),
  at: z.number(),
  category: z.string(),
  subcategory: z.string(),
  tokens: z.number().check(z.gte(1)),
});

export type LoggedTask = z.infer<typeof loggedTaskSchema>;

const pathOf = (home: string): string => join(home, 'usage', 'tasks.jsonl');

export function logTask({ home, now }: Runtime, { category, subcategory }: TaskKind, tokens: number): void {
  const task: LoggedTask = { version: 1, at: now(), category, subcategory, tokens };
  appendRecord(pathOf(home), task);
}

export function loggedTasks(home: string): LoggedTask[] {
  return readLog(pathOf(home), loggedTaskSchema).records;
}
