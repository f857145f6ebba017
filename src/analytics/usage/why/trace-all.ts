import type { Runtime } from '../../../config/runtime.ts';
import { fingerprint } from '../../../core/fingerprint.ts';
import { costOf, type Prices } from '../../../cost/prices.ts';
import { maskSecrets } from '../../../rules/secrets.ts';
import type { ToolCall } from '../../../sessions/message.ts';
import { findTranscripts, type TranscriptReader } from '../../../sessions/reader.ts';
import { findRequest, toRequestSet } from '../../../sessions/request-set.ts';
import { type ModelRequest, toThread } from '../../../sessions/thread.ts';
import { changedSince, fromEachTranscript, type Source } from '../../derived.ts';
import type { Request } from '../request.ts';
import { noCauses } from './causes.ts';
import { commandFamily } from './command-family.ts';
import { type Claim, type GrownRequest, growthOf, type TracedRequest, traceThread } from './trace-thread.ts';

/** What is kept of a call between reports. Its command or path is not, as the host may delete the transcript. */
interface CallName {
  tool: string;
  /** Of a shell command, masked. */
  family?: string;
  /** The same in every copy of the call. Some hosts number their calls afresh in each session. */
  key: string;
}

export interface CallCost extends CallName {
  source: Source;
  callId: string;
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

const callsIn = (requests: readonly ModelRequest[]): ToolCall[] => requests.flatMap(({ reply }) => reply.calls);

function growthIn(runtime: Runtime, { reader, path }: Source): { sent: GrownRequest[]; names: [string, CallName][] } {
  const { requests } = toThread(reader.read(path));
  const sent = requests.map((request, at) => {
    const { usage, opensContext } = request;
    return { usage, opensContext, ...growthOf(request, opensContext ? undefined : requests[at - 1]) };
  });
  const names = callsIn(requests).map((call): [string, CallName] => {
    const family = call.command && maskSecrets(commandFamily(call.command), runtime).text;
    return [call.id, { tool: call.name, family, key: fingerprint(`${call.id} ${subjectOf(call)}`) }];
  });
  return { sent, names };
}

/** Reads the commands, paths or patterns of a few calls from their transcripts, as `shown` gives them, by key. */
export function subjectsOf(
  runtime: Runtime,
  calls: readonly CallCost[],
  shown: (subject: string) => string,
  method: string,
): Map<string, string> {
  const read = ({ reader, path }: Source): [string, string][] => {
    const byId = new Map(callsIn(toThread(reader.read(path)).requests).map((call) => [call.id, subjectOf(call)]));
    return calls
      .filter(({ source }) => source.path === path)
      .map(({ key, callId }) => [key, shown(byId.get(callId) ?? '')]);
  };
  const sources = [...new Map(calls.map(({ source }) => [source.path, source])).values()];
  const keep = { name: 'costliest-calls', method: fingerprint(`${method} ${calls.map(({ key }) => key)}`) };
  return new Map(fromEachTranscript(runtime, { sources }, read, keep).flatMap(({ value }) => value));
}

/** Traces each of the history's requests once, though a resumed session holds copies. Their costs all come back. */
export function traceAll(
  runtime: Runtime,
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
  const sources = readers.flatMap((reader) => findTranscripts(reader, runtime.env).map((path) => ({ reader, path })));
  const reading = { sources: changedSince(sources, since), onProgress };
  const keep = { name: 'growth', method: fingerprint(JSON.stringify(runtime.settings)) };
  for (const { value, ...source } of fromEachTranscript(runtime, reading, (each) => growthIn(runtime, each), keep)) {
    const [thread, names] = [traceThread(value.sent, prices, claim), new Map(value.names)];
    for (const entry of thread.requests) traced.set(entry.request, entry);
    for (const { callId, tokens, cost } of thread.calls.filter(({ cost }) => cost > 0)) {
      const { tool, family, key } = names.get(callId) ?? { tool: '(unknown)', key: callId };
      calls.set(key, { tool, family, key, source, callId, tokens, cost: (calls.get(key)?.cost ?? 0) + cost });
    }
  }
  const untraced = (request: Request): TracedRequest => ({
    request,
    cost: { ...noCauses(), untraced: costOf(prices, request) ?? 0 },
  });
  return { requests: requests.map((request) => traced.get(request) ?? untraced(request)), calls: [...calls.values()] };
}
