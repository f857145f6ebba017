import { statSync } from 'node:fs';
import { costOf, type Prices } from '../../../cost/prices.ts';
import { transcriptFiles } from '../../../hosts/claude-code/transcript-files.ts';
import type { ToolCall } from '../../../sessions/message.ts';
import { type Exchange, readThread } from '../../savings/thread.ts';
import type { Request } from '../request-set.ts';
import { noCauses } from './causes.ts';
import { type Claim, type TracedRequest, traceThread } from './trace-thread.ts';

export interface CallCost {
  tool: string;
  /** The command, path or pattern, as the model wrote it. It is not yet masked. */
  subject: string;
  tokens: number;
  cost: number;
}

const SUBJECT_FIELDS = ['command', 'file_path', 'pattern', 'url', 'query', 'description', 'path'];

function subjectOf({ input }: ToolCall): string {
  return SUBJECT_FIELDS.map((field) => input[field]).find((value) => typeof value === 'string') ?? '';
}

function exchangesIn(path: string, since: number): Exchange[] {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.mtimeMs >= since ? readThread(path).exchanges : [];
  } catch {
    // The scan has counted the file as unreadable, and its requests show as untraced.
    return [];
  }
}

/** Traces each of the history's requests once, though a resumed session holds copies. Their costs all come back. */
export function traceAll(
  env: NodeJS.ProcessEnv,
  { requests, prices, since }: { requests: readonly Request[]; prices: Prices; since: number },
  onProgress?: (done: number, total: number) => void,
): { requests: TracedRequest[]; calls: CallCost[] } {
  const unclaimed = new Map(requests.map((request) => [request.id, request]));
  const claim: Claim = ({ id = '' }) => {
    const request = unclaimed.get(id);
    unclaimed.delete(id);
    return request;
  };
  const traced = new Map<Request, TracedRequest>();
  const calls = new Map<string, CallCost>();
  const paths = transcriptFiles(env);
  for (const [done, path] of paths.entries()) {
    const thread = traceThread(exchangesIn(path, since), prices, claim);
    for (const entry of thread.requests) traced.set(entry.request, entry);
    for (const { call, tokens, cost } of thread.calls) {
      const before = calls.get(call.id)?.cost ?? 0;
      if (cost > 0) calls.set(call.id, { tool: call.name, subject: subjectOf(call), tokens, cost: before + cost });
    }
    onProgress?.(done + 1, paths.length);
  }
  const untraced = (request: Request): TracedRequest => ({
    request,
    cost: { ...noCauses(), untraced: costOf(prices, request) ?? 0 },
  });
  return { requests: requests.map((request) => traced.get(request) ?? untraced(request)), calls: [...calls.values()] };
}
