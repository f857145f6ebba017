import { Info } from 'luxon';
import { DAY_MS, dayOf, MINUTE_MS } from '../../core/time.ts';

export const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'] as const;

/** Every zone's midnights and clock changes fall on a quarter of an hour. */
const QUARTER_MS = 15 * MINUTE_MS;

/** Gives the calendar date of a time in a zone. It remembers its answers, as asking the zone is slow. */
export function calendarIn(zoneName?: string): (at: number) => string {
  const zone = Info.normalizeZone(zoneName);
  const dates = new Map<number, string>();
  return (at) => {
    const quarter = Math.floor(at / QUARTER_MS);
    return dates.get(quarter) ?? dates.set(quarter, dayOf(at + zone.offset(at) * MINUTE_MS)).get(quarter) ?? '';
  };
}

/** The date on which the week of a date starts. */
export function weekOf(date: string, firstDay: (typeof WEEKDAYS)[number]): string {
  const daysIn = (new Date(date).getUTCDay() - WEEKDAYS.indexOf(firstDay) + 7) % 7;
  return dayOf(Date.parse(date) - daysIn * DAY_MS);
}
