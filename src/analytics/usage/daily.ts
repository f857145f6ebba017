import { DateTime } from 'luxon';
import type { Prices } from '../prices.ts';
import type { Request } from './request-set.ts';
import { groupedBy, type TotalsByModel, totalsByModel } from './totals.ts';

export type DayUsage = { date: string } & TotalsByModel;

/** Gives the calendar date of a time in a zone. It remembers the last day, as times mostly come in order. */
export function calendarIn(zone?: string): (at: number) => string {
  let day = { date: '', start: 0, end: -1 };
  return (at) => {
    if (at < day.start || at > day.end) {
      // Naming a locale spares the look-up of the system's, which takes longer than a repeat scan.
      const start = DateTime.fromMillis(at, { zone, locale: 'en-US' }).startOf('day');
      day = { date: start.toISODate() ?? '', start: start.toMillis(), end: start.endOf('day').toMillis() };
    }
    return day.date;
  };
}

export function usageByDay(requests: readonly Request[], prices: Prices, zone?: string): DayUsage[] {
  const dateOf = calendarIn(zone);
  const days = groupedBy(requests, ({ at }) => dateOf(at));
  return [...days].map(([date, ofDay]) => ({ date, ...totalsByModel(ofDay, prices) }));
}
