import { join } from 'node:path';
import * as z from 'zod/mini';
import { ownCommandRead } from '../artifacts/own-read.ts';
import type { Runtime } from '../config/runtime.ts';
import type { Origin } from '../core/events.ts';
import { likelyRates, loadPrices } from '../cost/prices.ts';
import { requestFacts } from '../cost/request-facts.ts';
import { newThreadState, noteRequest, noteSummary, type ThreadState } from '../cost/thread-state.ts';
import type { ToolCall } from '../sessions/message.ts';
import type { ModelRequest } from '../sessions/thread.ts';
import { namesIn, readDerived, writeAtomically } from '../store/files.ts';
import { fileNameFor, sessionFolder } from '../store/layout.ts';
import { noteFetchBack } from './policy/sweep.ts';

const threadSchema = z.object({
  version: z.literal(1),
  state: z.custom<ThreadState>((state) => Object(state).version === 1),
  /** The time of the latest request that `state` takes in. */
  followedUntil: z.number(),
  /** The artifacts and the files that sweeps have moved, and that the agent has not asked for since. */
  swept: z.array(z.string()),
});

/** What the policies know of one agent in a live session. If its file is lost, the transcript gives nearly all of it again. */
export type LiveThread = z.infer<typeof threadSchema>;

/** A host's own clock, which also knows of pings and side requests that no transcript shows. */
export interface CacheClock {
  now: number;
  /** When the cache was last renewed. Absent until this process has seen a request. */
  cachedAt?: number;
}

const folder = (home: string, { session }: Origin): string => join(sessionFolder(home, session), 'threads');
const fileName = ({ agent }: Origin): string => `${agent ? fileNameFor(agent) : 'main'}.json`;

export function saveThread({ home }: Runtime, origin: Origin, thread: LiveThread): void {
  writeAtomically(join(folder(home, origin), fileName(origin)), JSON.stringify(thread));
}

export function loadThread({ home }: Runtime, origin: Origin): LiveThread {
  const saved = readDerived(join(folder(home, origin), fileName(origin)), threadSchema);
  return saved ?? { version: 1, state: newThreadState(), followedUntil: Number.NEGATIVE_INFINITY, swept: [] };
}

/** The session's other agents, as they were last seen. */
export function otherThreads({ home }: Runtime, origin: Origin): ThreadState[] {
  return namesIn(folder(home, origin))
    .filter((name) => name !== fileName(origin))
    .flatMap((name) => readDerived(join(folder(home, origin), name), threadSchema)?.state ?? []);
}

function fetchedBy({ kind, name, path, command = '', input }: ToolCall, swept: Set<string>): string | undefined {
  const asked =
    ownCommandRead(name, command) === 'fetch-back' ? JSON.stringify(input) : (kind === 'read' && path) || '';
  return [asked, ...(asked.match(/\b[a-z0-9]{8}\b/g) ?? [])].find((each) => swept.has(each));
}

/** Brings a thread up to date with the requests that it has not seen, as `replay` does with a recorded one. */
export function followThread(
  runtime: Runtime,
  origin: Origin,
  requests: readonly ModelRequest[],
  { cachedAt }: Partial<CacheClock> = {},
): LiveThread {
  const prices = loadPrices(runtime.home);
  const saved = loadThread(runtime, origin);
  const swept = new Set(saved.swept);
  let { state, followedUntil } = saved;
  for (const request of requests.filter(({ usage }) => usage.at > saved.followedUntil)) {
    const { usage, reply, after } = request;
    const isOurSweep = after === 'sweep' && state.swept.items > 0;
    if (after && !isOurSweep) state = noteSummary(state);
    const facts = requestFacts(request, likelyRates(prices, usage), state.cacheLifetimeMs);
    // A fork starts with copies of requests that another session paid for.
    const costUsd = (usage.session ?? origin.session) === origin.session ? facts.costUsd : 0;
    state = noteRequest(state, { ...facts, costUsd }, runtime.settings['longSessions.keepRecent']);
    for (const call of reply.calls) if (swept.delete(fetchedBy(call, swept) ?? '')) state = noteFetchBack(state);
    followedUntil = usage.at;
  }
  const renewedAt = cachedAt ?? Math.max(state.cachedAt, saved.state.cachedAt);
  const thread = { ...saved, state: { ...state, cachedAt: renewedAt }, followedUntil, swept: [...swept] };
  if (state.requests > 0) saveThread(runtime, origin, thread);
  return thread;
}
