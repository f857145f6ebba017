import { sweepsUnasked } from '../../../config/sweeps-unasked.ts';
import { SHORTEST_CACHE_MS } from '../../../core/time.ts';
import { arm, arming, disarm } from './arming.ts';
import { ask, session } from './bridge.ts';
import type { ClassicAnswer, ClassicPayload, Engine, Next } from './engine.ts';
import { keepWarm } from './keep-warm.ts';
import { REQUESTS_AFTER_A_MISS, type Thread, threadOf } from './threads.ts';

const LIFETIME_MS = { '5m': SHORTEST_CACHE_MS, '1h': 12 * SHORTEST_CACHE_MS };

/** The client also renews the main thread's cache with requests of its own, such as a recap. */
async function lastRenewal($: Engine, { agent, cachedAt }: Thread): Promise<number | undefined> {
  const cache = agent || cachedAt === undefined ? undefined : (await $.session.usage()).promptCache;
  return cache?.expiresAt ? Math.max(cachedAt ?? 0, cache.expiresAt - LIFETIME_MS[cache.ttl]) : cachedAt;
}

/** When the main thread's cache goes cold. The client knows its lifetime, and only we know of our pings. */
export async function cacheExpiry($: Engine, { cachedAt }: Thread): Promise<number | undefined> {
  const { expiresAt, ttl } = (await $.session.usage()).promptCache ?? {};
  return expiresAt && ttl ? Math.max(expiresAt, (cachedAt ?? 0) + LIFETIME_MS[ttl]) : undefined;
}

async function weigh($: Engine, thread: Thread, now: number, cachedAt: number | undefined): Promise<void> {
  thread.requestsUntilWeighed = Number.POSITIVE_INFINITY;
  const { isDue = false, askAfterRequests = 10 } = (await ask($, 'weigh', { now, cachedAt }, thread.agent)) ?? {};
  Object.assign(thread, { isChangeDue: isDue, requestsUntilWeighed: askAfterRequests });
}

async function changeHistoryIfDue($: Engine, thread: Thread, now: number): Promise<void> {
  const mayBeCold =
    thread.cachedAt === undefined ? !thread.agent && !session.isNew : now - thread.cachedAt >= SHORTEST_CACHE_MS;
  const cachedAt = mayBeCold ? await lastRenewal($, thread) : thread.cachedAt;
  // A cold cache is a chance that ends with this request. A warm one is weighed while the model answers.
  if (mayBeCold) await weigh($, thread, now, cachedAt);
  if (thread.isChangeDue) {
    thread.isChangeDue = false;
    await arm($, { agent: thread.agent, cachedAt });
  } else if (--thread.requestsUntilWeighed <= 0) weigh($, thread, now, now).catch(() => undefined);
}

/** Call at the last event before a thread's next request: after a prompt, or after a reply's tools have all run. */
export async function beforeRequest(
  $: Engine,
  { agent_id: agent, agent_type: agentType }: ClassicPayload,
): Promise<void> {
  const { config } = session;
  if (!config?.active) return;
  const thread = Object.assign(threadOf(agent), { agentType, isWorking: true });
  const now = await $.clock.now();
  if (sweepsUnasked(config.settings) && !arming.isIgnored) await changeHistoryIfDue($, thread, now);
  thread.cachedAt = now;
  keepWarm($, thread);
}

/** The request that we armed for has gone out, or has been called off, and no compaction came. */
export async function dropUnusedArming($: Engine, agent: string | undefined): Promise<void> {
  if (!arming.armed || arming.armed.agent !== agent) return;
  threadOf(agent).requestsUntilWeighed = REQUESTS_AFTER_A_MISS;
  await disarm($);
}

export async function onToolsDone(
  $: Engine,
  payload: ClassicPayload,
  next: Next<ClassicPayload, ClassicAnswer>,
): Promise<ClassicAnswer> {
  session.transcript ??= payload.transcript_path;
  await dropUnusedArming($, payload.agent_id);
  const thread = Object.assign(threadOf(payload.agent_id), { isWorking: true });
  const answer = await next(payload);
  if (thread.isWorking && answer.block === undefined && !answer.preventContinuation) await beforeRequest($, payload);
  return answer;
}
