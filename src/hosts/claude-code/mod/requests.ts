import { session } from './bridge.ts';
import type { ClassicAnswer, ClassicPayload, Engine, Next } from './engine.ts';
import { keepWarm } from './keep-warm.ts';
import { LIFETIME_MS, type Thread, threadOf } from './threads.ts';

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

/** For a subagent alone: only the main thread's requests can be asked of the client, which costs a call nothing. */
export async function onToolsDone(
  $: Engine,
  payload: ClassicPayload,
  next: Next<ClassicPayload, ClassicAnswer>,
): Promise<ClassicAnswer> {
  const thread = Object.assign(threadOf(payload.agent_id), { isWorking: true });
  const answer = await next(payload);
  if (thread.isWorking && answer.block === undefined && !answer.preventContinuation) await beforeRequest($, payload);
  return answer;
}
