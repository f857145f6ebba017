import { costOf, type Prices } from '../../../cost/prices.ts';
import type { ToolCall } from '../../../sessions/message.ts';
import { findTranscripts, type TranscriptReader, transcriptStats } from '../../../sessions/reader.ts';
import { findRequest, toRequestSet } from '../../../sessions/request-set.ts';
import { type ModelRequest, toThread } from '../../../sessions/thread.ts';
import type { Request } from '../request.ts';
import { noCauses } from './causes.ts';
import { type Claim, type TracedRequest, traceThread } from './trace-thread.ts';

export interface CallCost {
  tool: string;
  /** The command, path or pattern, as the model wrote it. It is not yet masked. */
  subject: string;
  isShell: boolean;
  tokens: number;
  cost: number;
}

const SUBJECT_FIELDS = ['pattern', 'url', 'query', 'description', 'path'];

function subjectOf({ command, path, target, input }: ToolCall): string {
  return (
    [command, path, ...SUBJECT_FIELDS.map((field) => input[field]), target].find(
      (value) => typeof value === 'string',
    ) ?? ''
  );
}

function requestsSince(reader: TranscriptReader, path: string, since: number): ModelRequest[] {
  try {
    const stats = transcriptStats(reader, path);
    return stats && stats.mtimeMs >= since ? toThread(reader.read(path)).requests : [];
  } catch {
    // The scan has counted the file as unreadable, and its requests show as untraced.
    return [];
  }
}

/** Traces each of the history's requests once, though a resumed session holds copies. Their costs all come back. */
export function traceAll(
  env: NodeJS.ProcessEnv,
  {
    readers,
    requests,
    prices,
    since,
  }: { readers: readonly TranscriptReader[]; requests: readonly Request[]; prices: Prices; since: number },
  onProgress?: (done: number, total: number) => void,
): { requests: TracedRequest[]; calls: CallCost[] } {
  const known = toRequestSet(requests.filter(({ included }) => !included));
  const claimed = new Set<Request>();
  const claim: Claim = (usage) => {
    const request = findRequest(known, usage);
    if (!request || claimed.has(request)) return undefined;
    claimed.add(request);
    return request;
  };
  const traced = new Map<Request, TracedRequest>();
  const calls = new Map<string, CallCost>();
  const transcripts = readers.flatMap((reader) => findTranscripts(reader, env).map((path) => ({ reader, path })));
  for (const [done, { reader, path }] of transcripts.entries()) {
    const thread = traceThread(requestsSince(reader, path, since), prices, claim);
    for (const entry of thread.requests) traced.set(entry.request, entry);
    for (const { call, tokens, cost } of thread.calls.filter(({ cost }) => cost > 0)) {
      const about = { tool: call.name, subject: subjectOf(call), isShell: call.command !== undefined };
      // Some hosts number their calls afresh in each session.
      const key = `${call.id} ${about.subject}`;
      calls.set(key, { ...about, tokens, cost: (calls.get(key)?.cost ?? 0) + cost });
    }
    onProgress?.(done + 1, transcripts.length);
  }
  const untraced = (request: Request): TracedRequest => ({
    request,
    cost: { ...noCauses(), untraced: costOf(prices, request) ?? 0 },
  });
  return { requests: requests.map((request) => traced.get(request) ?? untraced(request)), calls: [...calls.values()] };
}
