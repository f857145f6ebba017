import { session } from './bridge.ts';
import type { Engine } from './engine.ts';
import { keepWarm } from './keep-warm.ts';
import { LIFETIME_MS, type Thread, threadOf } from './threads.ts';

/** When the main thread's cache goes cold. The client knows its lifetime, and only we know of our pings. */
export async function cacheExpiry($: Engine, { cachedAt }: Thread): Promise<number | undefined> {
  const { expiresAt, ttl } = (await $.session.usage()).promptCache ?? {};
  return expiresAt && ttl ? Math.max(expiresAt, (cachedAt ?? 0) + LIFETIME_MS[ttl]) : undefined;
}

/** Call at the last event before a thread's next request. */
export async function beforeRequest($: Engine, agent: string | undefined): Promise<void> {
  if (!session.config?.active) return;
  const thread = Object.assign(threadOf(agent), { isWorking: true });
  thread.cachedAt = await $.clock.now();
  keepWarm($, thread);
}
