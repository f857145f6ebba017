import { SHORTEST_CACHE_MS } from '../../../core/time.ts';
import type { Pause } from '../../../prompt-cache/lifetime.ts';
import { ask, session } from './bridge.ts';
import type { ClassicPayload, Engine } from './engine.ts';
import { threadOf } from './threads.ts';

let isOnTheHour = false;
let heardAt = Date.now();
let countedExpiry: number | undefined;
let awayBeforeResume: Pause | undefined;

async function withdraw($: Engine): Promise<void> {
  await $.env.set('CLAUDE_CODE_PROMPT_CACHE_TTL', undefined);
  await $.env.set('SPILLWAY_LIFETIME', undefined);
  isOnTheHour = false;
}

/** Call when another conversation takes the main thread's place. It has a cache and pauses of its own. */
export async function resetLifetime($: Engine, start: ClassicPayload): Promise<void> {
  awayBeforeResume = {
    ms: (start.seconds_since_last_response ?? 0) * 1000,
    isCold: !!start.prompt_cache_likely_expired,
  };
  if (isOnTheHour) await withdraw($);
}

/** Undefined where there is nothing to ask. A resumed session is always asked about, as it may have moved already. */
async function lastPause($: Engine): Promise<Pause | undefined> {
  const { cachedAt } = threadOf(undefined);
  if (cachedAt === undefined) return session.isNew ? undefined : awayBeforeResume;
  const [now, { promptCache }] = await Promise.all([$.clock.now(), $.session.usage()]);
  const { expiresAt = now, ttl } = promptCache ?? {};
  // The client's expiry does not know of our pings.
  const isCold = ttl === '5m' && Math.max(expiresAt, cachedAt + SHORTEST_CACHE_MS) < now;
  if (!isCold || expiresAt === countedExpiry) return undefined;
  countedExpiry = expiresAt;
  return { ms: now - expiresAt + SHORTEST_CACHE_MS, isCold };
}

/** Call at each result of the main thread. It asks the client nothing unless there has been a long wait. */
export async function extendLifetimeAfterWait($: Engine): Promise<void> {
  if (Date.now() - heardAt > SHORTEST_CACHE_MS) await extendLifetime($);
  heardAt = Date.now();
}

/** Call at a prompt, before `cachedAt` is moved. */
export async function extendLifetime($: Engine): Promise<void> {
  heardAt = Date.now();
  // Our variable would outrank a lifetime that the user has set since.
  if (isOnTheHour && (await $.settings.read()).promptCacheTtl) await withdraw($);
  const pause = session.config?.active && !isOnTheHour && (await lastPause($));
  if (!pause) return;
  const chosen = [
    await $.env.get('CLAUDE_CODE_PROMPT_CACHE_TTL'),
    await $.env.get('FORCE_PROMPT_CACHING_5M'),
    (await $.settings.read()).promptCacheTtl,
  ];
  const { takesTheHour, notice } = (await ask($, 'paused', { ...pause, isSetByUser: chosen.some(Boolean) })) ?? {};
  if (!takesTheHour) return;
  // It tells a report that is run in this session that the lifetime is not the user's choice.
  await $.env.set('SPILLWAY_LIFETIME', '1h');
  await $.env.set('CLAUDE_CODE_PROMPT_CACHE_TTL', '1h');
  isOnTheHour = (await $.env.get('CLAUDE_CODE_PROMPT_CACHE_TTL')) === '1h';
  if (isOnTheHour && notice) $.ui.log(notice);
}
