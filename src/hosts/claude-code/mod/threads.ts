import type { Timer } from './engine.ts';

/** What the mod remembers of one agent between its events: the main one, or a subagent. */
export interface Thread {
  agent?: string;
  agentType?: string;
  /** When its cache was last renewed, by the client's clock. Absent before the first request that we saw. */
  cachedAt?: number;
  /** Its turn has not ended. */
  isWorking: boolean;
  requestsUntilWeighed: number;
  /** The policy called for a change while the model was answering, so the next request is the time for it. */
  isChangeDue: boolean;
  pingTimer?: Timer;
  /** The files that it knows only through a stub. Absent until a resumed session's transcript has been asked. */
  sweptFiles?: Set<unknown>;
}

/** No context is large enough for a warm sweep sooner than this. */
const FIRST_WEIGHED_REQUEST = 10;

/** A sweep that failed, or was not due after all, is not tried again for this long. */
export const REQUESTS_AFTER_A_MISS = 15;

const threads = new Map<string | undefined, Thread>();

export function threadOf(agent: string | undefined): Thread {
  const known = threads.get(agent);
  if (known) return known;
  const thread = { agent, isWorking: false, requestsUntilWeighed: FIRST_WEIGHED_REQUEST, isChangeDue: false };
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
