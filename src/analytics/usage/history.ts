import type { Runtime } from '../../config/runtime.ts';
import { transcriptFolders, transcriptsUnder } from '../../hosts/claude-code/transcript-files.ts';
import { openHistory } from './open-history.ts';
import { addRequest, type Request, type RequestSet, requestsIn } from './request-set.ts';
import { noScanCounts, type ScanCounts, type ScanOptions, scanTranscripts } from './scan.ts';

export interface UsageHistory extends ScanCounts {
  /** Each request once, oldest first, including those whose transcripts are gone. */
  requests: Request[];
  /** Why the history could not be kept, if it could not. What is still in the transcripts is counted all the same. */
  fault?: string;
}

/** Reads what is new in Claude Code's transcripts into the history, and gives the requests from `since` on. */
export function usageHistory({ home, env }: Pick<Runtime, 'home' | 'env'>, options: ScanOptions = {}): UsageHistory {
  const { since = 0 } = options;
  const counts = noScanCounts();
  let all: RequestSet = new Map();
  let fault: string | undefined;
  for (const folder of new Set(transcriptFolders(env))) {
    const history = openHistory(home, folder);
    const paths = transcriptsUnder([folder], () => counts.unreadableFiles++);
    const present = new Set(paths);
    for (const path of Object.keys(history.bookmarks)) if (!present.has(path)) delete history.bookmarks[path];
    const scanned = scanTranscripts(history, folder, paths, options);
    for (const name of Object.keys(counts) as (keyof ScanCounts)[]) counts[name] += scanned[name];
    if (all.size === 0) all = history.load(since);
    else for (const request of requestsIn(history.load(since))) addRequest(all, request);
    fault ??= history.fault;
  }
  return { ...counts, requests: requestsIn(all).filter(({ at }) => at >= since), fault };
}
