import type { Settings } from '../config/schema.ts';
import { HOUR_MS } from '../core/time.ts';

/** Writing for an hour costs 60% more. Moving at the first expiry made one short session in five over 3% dearer. */
const EXPIRIES_BEFORE_THE_HOUR = 3;

/** The wait before a request of a session's main thread. */
export interface Pause {
  /** From the start of the request before it. */
  ms: number;
  /** The cache has expired, in spite of any pings. */
  isCold: boolean;
}

/** Counts the expiries that the 1-hour cache would have prevented. Start from 0, and call before each request. */
export function countExpiry(expiries: number, { ms, isCold }: Pause): number {
  return isCold && ms < HOUR_MS ? expiries + 1 : expiries;
}

/** Whether the thread now writes for an hour. It turns true only at an expiry, when the move costs no rewrite, and stays true. */
export function takesTheHour(
  expiries: number,
  { isSetByUser }: { isSetByUser: boolean },
  settings: Pick<Settings, 'promptCache.extendLifetime'>,
): boolean {
  return settings['promptCache.extendLifetime'] && !isSetByUser && expiries >= EXPIRIES_BEFORE_THE_HOUR;
}
