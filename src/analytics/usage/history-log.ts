import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { groupedBy } from '../../core/lists.ts';
import { DAY_MS, dayOf } from '../../core/time.ts';
import { appendRecord, namesIn, readLog } from '../../store/files.ts';
import { fileNameFor } from '../../store/layout.ts';
import type { Request } from './request.ts';

type Row = [
  id: string,
  requestId: string,
  model: string,
  at: number,
  input: number,
  output: number,
  cacheRead: number,
  cacheWrite5m: number,
  cacheWrite1h: number,
  flags: number,
  hostCostUsd: number,
  context?: number,
  reasoning?: number,
];

const FAST = 1;
const SIDECHAIN = 2;
const REGIONAL = 4;

/** A tuple schema would say the same, at several times the cost of reading the row. */
function isRow(row: unknown): boolean {
  if (!Array.isArray(row)) return false;
  const numbers =
    row[3] + row[4] + row[5] + row[6] + row[7] + row[8] + row[9] + row[10] + (row[11] ?? 0) + (row[12] ?? 0);
  return typeof row[0] === 'string' && typeof row[2] === 'string' && Number.isFinite(numbers);
}

const batchSchema = z.object({
  version: z.literal(1),
  session: z.string(),
  project: z.string(),
  branch: z.optional(z.string()),
  agent: z.optional(z.string()),
  requests: z.custom<Row[]>((rows) => Array.isArray(rows) && rows.every(isRow)),
});

function rowOf(request: Request): Row {
  const { id, requestId = '', model, at, input, output, cacheRead, cacheWrite5m, cacheWrite1h, costUsd = 0 } = request;
  const flags = (request.fast ? FAST : 0) | (request.sidechain ? SIDECHAIN : 0) | (request.regional ? REGIONAL : 0);
  const row: Row = [id, requestId, model, at, input, output, cacheRead, cacheWrite5m, cacheWrite1h, flags, costUsd];
  if (request.context || request.reasoning) row.push(request.context ?? 0, request.reasoning ?? 0);
  return row;
}

function requestOf(row: Row, { session, project, branch, agent }: z.infer<typeof batchSchema>): Request {
  return {
    id: row[0],
    requestId: row[1] || undefined,
    at: row[3],
    model: row[2],
    input: row[4],
    output: row[5],
    cacheRead: row[6],
    cacheWrite5m: row[7],
    cacheWrite1h: row[8],
    context: row[11] || undefined,
    reasoning: row[12],
    regional: (row[9] & REGIONAL) !== 0,
    fast: (row[9] & FAST) !== 0,
    sidechain: (row[9] & SIDECHAIN) !== 0,
    session,
    costUsd: row[10] || undefined,
    project,
    branch,
    agent,
  };
}

/** Each transcript folder has a history of its own, as two folders are often two accounts. */
export function historyFolder(home: string, transcriptFolder: string): string {
  return join(home, 'usage', fileNameFor(transcriptFolder));
}

export function historyFolders(home: string): string[] {
  const folder = join(home, 'usage');
  return namesIn(folder)
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isDirectory());
}

const logPath = (folder: string, day: string): string => join(folder, `${day}.jsonl`);

/** The UTC days that have a log, from that of `since` on. */
export function loggedDays(folder: string, since: number = 0): string[] {
  return namesIn(folder)
    .flatMap((name) => /^([\d-]{10})\.jsonl$/.exec(name)?.[1] ?? [])
    .filter((day) => Date.parse(day) + DAY_MS > since)
    .sort();
}

export function loggedBytes(folder: string, day: string): number {
  return statSync(logPath(folder, day), { throwIfNoEntry: false })?.size ?? 0;
}

/** Every record of a UTC day. Scans that ran at once may have logged a request twice. */
export function readLoggedDay(folder: string, day: string): Request[] {
  const batches = readLog(logPath(folder, day), batchSchema).records;
  return batches.flatMap((batch) => batch.requests.map((row) => requestOf(row, batch)));
}

/** Appends one line for the requests that share a day, a session, a branch and an agent. */
export function appendToHistory(folder: string, requests: readonly Request[]): void {
  const batchOf = ({ at, project, session, branch, agent }: Request): string =>
    JSON.stringify([Math.floor(at / DAY_MS), project, session, branch, agent]);
  for (const batch of groupedBy(requests, batchOf).values()) {
    const { at, session, project, branch, agent } = batch[0] as Request;
    appendRecord(logPath(folder, dayOf(at)), {
      version: 1,
      session,
      project,
      branch,
      agent,
      requests: batch.map(rowOf),
    });
  }
}
