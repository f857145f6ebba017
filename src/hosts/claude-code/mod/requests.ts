import { SHORTEST_CACHE_MS } from '../../../core/time.ts';
import { session } from './bridge.ts';
import type { ClassicAnswer, ClassicPayload, Engine, Next } from './engine.ts';
import { keepWarm } from './keep-warm.ts';
import { type Thread, threadOf } from './threads.ts';

const LIFETIME_MS = { '5m': SHORTEST_CACHE_MS, '1h': 12 * SHORTEST_CACHE_MS };

/** When the main thread's cache goes cold. The client knows its lifetime, and only we know of our pings. */
export async function cacheExpiry($: Engine, { cachedAt }: Thread): Promise<number | undefined> {
  const { expiresAt, ttl } = (await $.session.usage()).promptCache ?? {};
  return expiresAt && ttl ? Math.max(expiresAt, (cachedAt ?? 0) + LIFETIME_MS[ttl]) : undefined;
}

/** Call at the last event before a thread's next request: after a prompt, or after a reply's tools have all run. */
export async function beforeRequest($: Engine, { agent_id: agent }: ClassicPayload): Promise<void> {
  if (!session.config?.active) return;
  const thread = Object.assign(threadOf(agent), { isWorking: true });
  thread.cachedAt = await $.clock.now();
  keepWarm($, thread);
}

export async function onToolsDone(
  $: Engine,
  payload: ClassicPayload,
  next: Next<ClassicPayload, ClassicAnswer>,
): Promise<ClassicAnswer> {
  session.transcript ??= payload.transcript_path;
  const thread = Object.assign(threadOf(payload.agent_id), { isWorking: true });
  const answer = await next(payload);
  if (thread.isWorking && answer.block === undefined && !answer.preventContinuation) await beforeRequest($, payload);
  return answer;
}
