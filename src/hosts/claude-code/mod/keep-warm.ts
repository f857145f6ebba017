import { SHORTEST_CACHE_MS } from '../../../core/time.ts';
import { ask, session } from './bridge.ts';
import { newQueue } from './child.ts';
import type { Engine } from './engine.ts';
import { lastRenewal, type Thread, threadOf } from './threads.ts';

/** No ping is due sooner after a request, so no shorter wait is looked into. */
const FIRST_LOOK_MS = 0.9 * SHORTEST_CACHE_MS;
const PING = { prompt: '.', maxTokens: 1, timeoutMs: 60_000 };

/** Threads share one budget, so each ping is charged before the next is weighed. */
const inTurn = newQueue();

function mayPing({ refusesPings }: Thread): boolean {
  return !refusesPings && session.config?.active === true && session.config.settings['promptCache.keepWarm'];
}

/** A subagent that works in the background wakes the main thread when it ends, so that return is certain too. */
async function waitingFor($: Engine, { agent, isWorking }: Thread): Promise<'tool' | 'user'> {
  const status = (await $.session.info()).state?.status;
  if (status === 'waiting') return 'user';
  if (isWorking && status === 'busy') return 'tool';
  const hasHelper = (await $.agent.list()).some(
    (each) => each.status === 'running' && (each.parentId === agent || each.id === agent),
  );
  return hasHelper ? 'tool' : 'user';
}

async function ping($: Engine, thread: Thread, now: number, model: string | undefined): Promise<boolean> {
  const { usage, status } = await $.model.complete({ ...PING, from: thread.agent ? { agentId: thread.agent } : {} });
  const hasRead = (usage?.cache_read_input_tokens ?? 0) > 0;
  thread.refusesPings = status === 400 || (!hasRead && (usage?.output_tokens ?? 0) > 0);
  if (hasRead) thread.cachedAt = Math.max(thread.cachedAt ?? now, now);
  if (usage) await ask($, 'pinged', { usage, model }, thread.agent);
  return hasRead;
}

/** Gives the time until the next look, or undefined where none is needed before the thread's next request. */
async function look($: Engine, thread: Thread): Promise<number | undefined> {
  const now = await $.clock.now();
  const { agent } = thread;
  const cachedAt = (await lastRenewal($, thread)) ?? now;
  if (now - cachedAt < FIRST_LOOK_MS) return cachedAt + FIRST_LOOK_MS - now;
  const wait = await waitingFor($, thread);
  const pingsWhileIdle = !agent && session.config?.settings['promptCache.keepWarmWhileIdle'];
  // A permission prompt may be answered, and followed by a long command, well within the hour that a cache can last.
  const later = thread.isWorking && now - cachedAt < 12 * SHORTEST_CACHE_MS ? FIRST_LOOK_MS : undefined;
  if (wait === 'user' && !pingsWhileIdle) return later;
  const { at, model } = (await ask($, 'ping', { now, cachedAt, waitingFor: wait }, agent)) ?? {};
  if ((await lastRenewal($, thread)) !== cachedAt) return FIRST_LOOK_MS;
  if (at === undefined) return undefined;
  if (at > now) return at - now;
  return (await ping($, thread, now, model)) ? FIRST_LOOK_MS : undefined;
}

function lookAfter($: Engine, thread: Thread, ms: number): void {
  thread.pingTimer = $.clock.after(ms, async () => {
    const next = mayPing(thread) ? await inTurn(() => look($, thread)).catch(() => undefined) : undefined;
    thread.pingTimer = undefined;
    if (next !== undefined) lookAfter($, thread, next);
  });
}

/** Call at each request or result. One timer serves many, as it starts again by itself when it finds a newer request. */
export function keepWarm($: Engine, thread: Thread): void {
  if (mayPing(thread) && !thread.pingTimer) lookAfter($, thread, FIRST_LOOK_MS);
}

/** Call at the last event before a thread's next request. */
export async function beforeRequest($: Engine, agent: string | undefined): Promise<void> {
  if (!session.config?.active) return;
  const thread = Object.assign(threadOf(agent), { isWorking: true });
  thread.cachedAt = await $.clock.now();
  keepWarm($, thread);
}

/** Call when a turn ends. */
export async function stopUnlessAwaited($: Engine, thread: Thread): Promise<void> {
  if (!thread.pingTimer || session.config?.settings['promptCache.keepWarmWhileIdle']) return;
  if ((await $.agent.list()).some(({ status }) => status === 'running') || thread.isWorking) return;
  thread.pingTimer?.cancel();
  thread.pingTimer = undefined;
}
