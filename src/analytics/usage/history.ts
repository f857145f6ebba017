import type { SessionRuntime } from '../../sessions/reader.ts';
import { addRequest, type RequestSet, requestsIn } from '../../sessions/request-set.ts';
import { openHistory } from './open-history.ts';
import type { Request } from './request.ts';
import { noScanCounts, type ScanCounts, type ScanOptions, scanTranscripts } from './scan.ts';

export interface UsageHistory extends ScanCounts {
  /** Each request once, oldest first, including those whose transcripts are gone. */
  requests: Request[];
  /** Why some transcripts could not be read, where the reader can tell. */
  notes: string[];
  /** Why the history could not be kept, if it could not. What is still in the transcripts is counted all the same. */
  fault?: string;
}

function addCounts(counts: ScanCounts, more: ScanCounts): void {
  for (const name of Object.keys(counts) as (keyof ScanCounts)[]) counts[name] += more[name];
}

/** Reads what is new in a host's transcripts into the history, and gives the requests from `since` on. */
export function usageHistory(
  { home, env, reader }: Pick<SessionRuntime, 'home' | 'env' | 'reader'>,
  options: ScanOptions = {},
): UsageHistory {
  const { since = 0 } = options;
  const counts = noScanCounts();
  const notes: string[] = [];
  if (!reader) return { ...counts, notes, requests: [] };
  let all: RequestSet<Request> = new Map();
  let fault: string | undefined;
  for (const folder of new Set(reader.folders(env))) {
    const history = openHistory(home, folder);
    const paths = reader.find([folder], (_path, reason) => {
      counts.unreadableFiles++;
      if (reason) notes.push(reason);
    });
    const present = new Set(paths);
    for (const path of Object.keys(history.bookmarks)) if (!present.has(path)) delete history.bookmarks[path];
    addCounts(counts, scanTranscripts(history, { reader, folder }, paths, options));
    if (all.size === 0) all = history.load(since);
    else for (const request of requestsIn(history.load(since))) addRequest(all, request);
    fault ??= history.fault;
  }
  const requests = requestsIn(all).filter(({ at }) => at >= since);
  for (const request of requests) request.host = reader.host;
  return { ...counts, notes, requests, fault };
}

/** Several hosts' histories as one. */
export function joinHistories(histories: readonly UsageHistory[]): UsageHistory {
  if (histories.length === 1 && histories[0]) return histories[0];
  const counts = noScanCounts();
  for (const history of histories) addCounts(counts, history);
  return {
    ...counts,
    requests: histories.flatMap(({ requests }) => requests).sort((a, b) => a.at - b.at),
    notes: histories.flatMap(({ notes }) => notes),
    fault: histories.find(({ fault }) => fault)?.fault,
  };
}
