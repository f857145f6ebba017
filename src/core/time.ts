export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;
/** No prompt cache expires sooner. */
export const SHORTEST_CACHE_MS = 5 * MINUTE_MS;
export const CACHE_LIFETIMES_MS = { '5m': SHORTEST_CACHE_MS, '1h': HOUR_MS };

function isoDate(year: number, monthIndex: number, day: number): string {
  return [year, monthIndex + 1, day].map((part) => String(part).padStart(2, '0')).join('-');
}

/** The UTC date that names a day's log. `toISOString` would make each hook load the time zones. */
export function dayOf(at: number): string {
  const date = new Date(at);
  return isoDate(date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate());
}

export function localDayOf(at: number): string {
  const date = new Date(at);
  return isoDate(date.getFullYear(), date.getMonth(), date.getDate());
}

/** Never 0, which means that the time has come. */
export function minutesUntil(end: number, now: number): number {
  return Math.max(1, Math.ceil((end - now) / MINUTE_MS));
}

/** 14:05 today, and Fri 14:05 on another day, in the user's time zone. */
export function clockTime(at: number, now: number): string {
  const weekday = localDayOf(at) === localDayOf(now) ? undefined : 'short';
  return new Date(at).toLocaleString('en-GB', { weekday, hour: '2-digit', minute: '2-digit' });
}

export const isoTime = (at: number): string => new Date(at).toISOString();
