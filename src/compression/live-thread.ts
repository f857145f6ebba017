import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../config/runtime.ts';
import type { Origin } from '../core/events.ts';
import { likelyRates, loadPrices } from '../cost/prices.ts';
import { requestFacts } from '../cost/request-facts.ts';
import { newThreadState, noteRequest, noteSummary, type ThreadState } from '../cost/thread-state.ts';
import type { ModelRequest } from '../sessions/thread.ts';
import { namesIn, readDerived, writeAtomically } from '../store/files.ts';
import { fileNameFor, sessionFolder } from '../store/layout.ts';

const threadSchema = z.object({
  version: z.literal(1),
  state: z.custom<ThreadState>((state) => Object(state).version === 1),
  /** The time of the latest request that `state` takes in. */
  followedUntil: z.number(),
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
  return saved ?? { version: 1, state: newThreadState(), followedUntil: Number.NEGATIVE_INFINITY };
}

/** The session's other agents, as they were last seen. */
export function otherThreads({ home }: Runtime, origin: Origin): ThreadState[] {
  return namesIn(folder(home, origin))
    .filter((name) => name !== fileName(origin))
    .flatMap((name) => readDerived(join(folder(home, origin), name), threadSchema)?.state ?? []);
}

/** The state once some more requests have been answered. */
export function afterRequests(
  { home, settings }: Runtime,
  session: string,
  from: ThreadState,
  requests: readonly ModelRequest[],
): ThreadState {
  const prices = loadPrices(home);
  return requests.reduce((before, request) => {
    const { usage, after } = request;
    const state = after ? noteSummary(before) : before;
    const facts = requestFacts(request, likelyRates(prices, usage), state.cacheLifetimeMs);
    // A fork starts with copies of requests that another session paid for.
    const costUsd = (usage.session ?? session) === session ? facts.costUsd : 0;
    return noteRequest(state, { ...facts, costUsd }, settings['longSessions.keepRecent']);
  }, from);
}

/** Brings a thread up to date with the requests that it has not seen, as `replay` does with a recorded one. */
export function followThread(
  runtime: Runtime,
  origin: Origin,
  requests: readonly ModelRequest[],
  { cachedAt }: Partial<CacheClock> = {},
): LiveThread {
  const saved = loadThread(runtime, origin);
  const unseen = requests.filter(({ usage }) => usage.at > saved.followedUntil);
  const state = afterRequests(runtime, origin.session, saved.state, unseen);
  const followedUntil = unseen.at(-1)?.usage.at ?? saved.followedUntil;
  const renewedAt = cachedAt ?? Math.max(state.cachedAt, saved.state.cachedAt);
  const thread = { ...saved, state: { ...state, cachedAt: renewedAt }, followedUntil };
  if (state.requests > 0) saveThread(runtime, origin, thread);
  return thread;
}
