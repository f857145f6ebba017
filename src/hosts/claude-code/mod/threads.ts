import { CACHE_LIFETIMES_MS } from '../../../core/time.ts';
import type { Engine, Timer } from './engine.ts';

/** What the mod remembers of one agent between its events: the main one, or a subagent. */
export interface Thread {
  agent?: string;
  /** When its cache was last renewed, by the client's clock. Absent before the first request that we saw. */
  cachedAt?: number;
  /** Its turn has not ended. */
  isWorking: boolean;
  pingTimer?: Timer;
  /** The API has refused its ping as invalid, or one has missed the cache, and the next would fare no better. */
  refusesPings?: boolean;
  /** Its latest prompt. Absent for a thread that did not begin in this process. */
  prompt?: string;
  /** What each of its listings was answered with. */
  listings: Map<string, string>;
  /** What the notes need to know of the compaction under way. */
  compaction?: { lastRow?: string; toolsUsed: string[]; usualThreshold?: number };
  isSummaryNext?: boolean;
}

const threads = new Map<string | undefined, Thread>();

export function threadOf(agent: string | undefined): Thread {
  const known = threads.get(agent);
  if (known) return known;
  const thread = { agent, isWorking: false, listings: new Map() };
  threads.set(agent, thread);
  return thread;
}

/** Call when another conversation takes this one's place. A subagent may be working on in the background. */
export function forgetThreads(): void {
  for (const { agent, isWorking, pingTimer } of threads.values()) {
    if (agent && isWorking) continue;
    pingTimer?.cancel();
    threads.delete(agent);
  }
}

/** Brings `cachedAt` up to date, and gives it. We hear nothing of the main thread's requests inside a turn. */
export async function lastRenewal($: Engine, thread: Thread): Promise<number | undefined> {
  const cache = thread.agent || thread.cachedAt === undefined ? undefined : (await $.session.usage()).promptCache;
  if (cache?.expiresAt)
    thread.cachedAt = Math.max(thread.cachedAt ?? 0, cache.expiresAt - CACHE_LIFETIMES_MS[cache.ttl]);
  return thread.cachedAt;
}

/** When the main thread's cache goes cold. The client knows its lifetime, and only we know of our pings. */
export async function cacheExpiry($: Engine, { cachedAt }: Thread): Promise<number | undefined> {
  const { expiresAt, ttl } = (await $.session.usage()).promptCache ?? {};
  return expiresAt && ttl ? Math.max(expiresAt, (cachedAt ?? 0) + CACHE_LIFETIMES_MS[ttl]) : undefined;
}
