import { HOUR_MS } from '../core/time.ts';
import type { ThreadState } from './thread-state.ts';

/** A client that summarises a long context while its user is away, just before the 1-hour cache would lapse. */
interface IdleSummary {
  fromTokens: number;
  afterMs: number;
}

export type CacheState = Pick<ThreadState, 'contextTokens' | 'cachedAt' | 'cacheLifetimeMs'>;

export function isIdleSummaryDue(
  client: { idleSummary?: IdleSummary } | undefined,
  { contextTokens, cachedAt, cacheLifetimeMs }: CacheState,
  now: number,
): boolean {
  const idle = cacheLifetimeMs === HOUR_MS ? client?.idleSummary : undefined;
  return idle !== undefined && contextTokens >= idle.fromTokens && now - cachedAt > idle.afterMs;
}
