import type { Runtime } from '../../../config/runtime.ts';
import { fingerprint } from '../../../core/fingerprint.ts';
import type { RequestUsage } from '../../../core/usage.ts';
import { costOf, type Prices } from '../../../cost/prices.ts';
import { maskSecrets } from '../../../rules/secrets.ts';
import type { ToolCall } from '../../../sessions/message.ts';
import { findTranscripts, type TranscriptReader } from '../../../sessions/reader.ts';
import { findRequest, toRequestSet } from '../../../sessions/request-set.ts';
import { toThread } from '../../../sessions/thread.ts';
import { changedSince, fromEachTranscript, type Source } from '../../derived.ts';
import type { Request } from '../request.ts';
import { noCauses } from './causes.ts';
import { commandFamily } from './command-family.ts';
import {
  type CallName,
  type Growth,
  growthOf,
  type TracedCall,
  type TracedRequest,
  traceThread,
} from './trace-thread.ts';

export type CallCost = TracedCall & { source: Source };

const SUBJECT_FIELDS = ['pattern', 'url', 'query', 'description', 'path'];

function subjectOf({ command, path, target, input }: ToolCall): string {
  const candidates = [command, path, ...SUBJECT_FIELDS.map((field) => input[field]), target];
  return candidates.find((value) => typeof value === 'string') ?? '';
}

const keyOf = (call: ToolCall): string => fingerprint(`${call.id} ${subjectOf(call)}`);

function growthIn(runtime: Runtime, { reader, path }: Source): { sent: Growth[] } {
  const { requests } = toThread(reader.read(path));
  const names = new Map<string, CallName>();
  for (const call of requests.flatMap(({ reply }) => reply.calls)) {
    const family = call.command && maskSecrets(commandFamily(call.command), runtime).text;
    names.set(call.id, { tool: call.name, family, key: keyOf(call) });
  }
  return { sent: requests.map((request, at) => growthOf(request, requests[at - 1], names)) };
}

/** Reads the commands, paths or patterns of a few calls from their transcripts, as `shown` gives them, by key. */
export function subjectsOf(
  runtime: Runtime,
  calls: readonly CallCost[],
  shown: (subject: string) => string,
  method: string,
): Map<string, string> {
  const wanted = new Set(calls.map(({ key }) => key));
  const read = ({ reader, path }: Source): { subjects: [string, string][] } => {
    const found = reader.read(path).messages.flatMap((each) => each.calls.filter((call) => wanted.has(keyOf(call))));
    return { subjects: found.map((call) => [keyOf(call), shown(subjectOf(call))]) };
  };
  const sources = [...new Map(calls.map(({ source }) => [source.path, source])).values()];
  const keep = { name: 'costliest-calls', method: fingerprint(`${method} ${[...wanted]}`) };
  return new Map(fromEachTranscript(runtime, { sources }, read, keep).flatMap(({ subjects }) => subjects));
}

interface PeriodUsage {
  readers: readonly TranscriptReader[];
  requests: readonly Request[];
  prices: Prices;
  since: number;
}

/** Traces each of the history's requests once, though a resumed session holds copies. Their costs all come back. */
export function traceAll(
  runtime: Runtime,
  { readers, requests, prices, since }: PeriodUsage,
  onProgress?: (done: number, total: number) => void,
): { requests: TracedRequest[]; calls: CallCost[] } {
  const unclaimed = new Set(requests.filter(({ included }) => !included));
  const known = toRequestSet(unclaimed);
  const claim = (usage: RequestUsage): Request | undefined => {
    const request = findRequest(known, usage);
    return request && unclaimed.delete(request) ? request : undefined;
  };
  const traced = new Map<Request, TracedRequest>();
  const calls = new Map<string, CallCost>();
  const sources = readers.flatMap((reader) => findTranscripts(reader, runtime.env).map((path) => ({ reader, path })));
  const reading = { sources: changedSince(sources, since), onProgress };
  const keep = { name: 'growth', method: fingerprint(JSON.stringify(runtime.settings)) };
  for (const { sent, ...source } of fromEachTranscript(runtime, reading, (each) => growthIn(runtime, each), keep)) {
    const thread = traceThread(sent, prices, claim);
    for (const entry of thread.requests) traced.set(entry.request, entry);
    for (const call of thread.calls.filter(({ cost }) => cost > 0))
      calls.set(call.key, { ...call, source, cost: (calls.get(call.key)?.cost ?? 0) + call.cost });
  }
  const untraced = (request: Request): TracedRequest => ({
    request,
    cost: { ...noCauses(), untraced: costOf(prices, request) ?? 0 },
  });
  return { requests: requests.map((request) => traced.get(request) ?? untraced(request)), calls: [...calls.values()] };
}
