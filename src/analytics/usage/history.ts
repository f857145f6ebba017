import { total } from '../../core/lists.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { addRequest, type RequestSet, requestsIn, withoutCopies } from '../../sessions/request-set.ts';
import { openHistory } from './open-history.ts';
import type { Request } from './request.ts';
import { noScanCounts, type ScanCounts, type ScanOptions, scanTranscripts } from './scan.ts';

export interface UsageHistory extends ScanCounts {
  /** Each request once, oldest first, including those whose transcripts are gone. */
  requests: Request[];
  /** Why the history could not be kept, if it could not. What is still in the transcripts is counted all the same. */
  fault?: string;
}

/** Reads what is new in a host's transcripts into the history, and gives the requests from `since` on. */
export function usageHistory(
  { home, env, reader }: Pick<SessionRuntime, 'home' | 'env' | 'reader'>,
  options: ScanOptions = {},
): UsageHistory {
  const { since = 0 } = options;
  const counts = noScanCounts();
  if (!reader) return { ...counts, requests: [] };
  let all: RequestSet<Request> = new Map();
  let fault: string | undefined;
  for (const folder of new Set(reader.folders(env))) {
    const history = openHistory(home, folder);
    const paths = reader.find([folder], (path, reason) => counts.unreadable.push({ path, reason }));
    const present = new Set(paths);
    for (const path of Object.keys(history.bookmarks)) if (!present.has(path)) delete history.bookmarks[path];
    scanTranscripts(history, { reader, folder }, paths, options, counts);
    if (all.size === 0) all = history.load(since);
    else for (const request of requestsIn(history.load(since))) addRequest(all, request);
    fault ??= history.fault;
  }
  const logged = requestsIn(all).filter(({ at }) => at >= since);
  const requests = reader.copyGapMs === undefined ? logged : withoutCopies(logged, reader.copyGapMs);
  for (const request of requests) request.host = reader.host;
  return { ...counts, requests, fault };
}

/** Several hosts' histories as one. */
export function joinHistories(histories: readonly UsageHistory[]): UsageHistory {
  if (histories.length === 1 && histories[0]) return histories[0];
  return {
    files: total(histories, ({ files }) => files),
    newRequests: total(histories, ({ newRequests }) => newRequests),
    damagedLines: total(histories, ({ damagedLines }) => damagedLines),
    rowsWithoutUsage: total(histories, ({ rowsWithoutUsage }) => rowsWithoutUsage),
    requests: histories.flatMap(({ requests }) => requests).sort((a, b) => a.at - b.at),
    unreadable: histories.flatMap(({ unreadable }) => unreadable),
    fault: histories.find(({ fault }) => fault)?.fault,
  };
}
