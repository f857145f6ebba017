import { HOUR_MS } from '../core/time.ts';
import type { ThreadState } from './thread-state.ts';

/** A client that summarises a long context while its user is away, just before the 1-hour cache would lapse. */
export interface IdleSummary {
  fromTokens: number;
  afterMs: number;
}

export function isIdleSummaryDue(
  client: { idleSummary?: IdleSummary } | undefined,
  { contextTokens, cachedAt, cacheLifetimeMs }: Pick<ThreadState, 'contextTokens' | 'cachedAt' | 'cacheLifetimeMs'>,
  now: number,
): boolean {
  const idle = cacheLifetimeMs === HOUR_MS ? client?.idleSummary : undefined;
  return idle !== undefined && contextTokens >= idle.fromTokens && now - cachedAt > idle.afterMs;
}
