import { Info } from 'luxon';
import { groupedBy } from '../../core/lists.ts';
import { DAY_MS, dayOf, MINUTE_MS } from '../../core/time.ts';
import type { Prices } from '../../cost/prices.ts';
import type { Request } from './request.ts';
import { type TotalsByModel, totalsByModel } from './totals.ts';

export const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'] as const;

/** Every zone's midnights and clock changes fall on a quarter of an hour. */
const QUARTER_MS = 15 * MINUTE_MS;

/** Gives the calendar date of a time in a zone. It remembers its last answer, as times mostly come in order. */
export function calendarIn(zoneName?: string): (at: number) => string {
  const zone = Info.normalizeZone(zoneName);
  let last = { quarter: -1, date: '' };
  return (at) => {
    const quarter = Math.floor(at / QUARTER_MS);
    if (quarter !== last.quarter) last = { quarter, date: dayOf(at + zone.offset(at) * MINUTE_MS) };
    return last.date;
  };
}

/** The date on which the week of a date starts. */
export function weekOf(date: string, firstDay: (typeof WEEKDAYS)[number]): string {
  const daysIn = (new Date(date).getUTCDay() - WEEKDAYS.indexOf(firstDay) + 7) % 7;
  return dayOf(Date.parse(date) - daysIn * DAY_MS);
}

/** Usage in the periods that `periodOf` puts calendar dates in, earliest first. */
export function usageByPeriod(
  requests: readonly Request[],
  prices: Prices,
  zone: string | undefined,
  periodOf: (date: string) => string,
): [period: string, totals: TotalsByModel][] {
  const dateOf = calendarIn(zone);
  const days = groupedBy(requests, ({ at }) => dateOf(at));
  const periods = groupedBy(days, ([date]) => periodOf(date));
  return [...periods].map(([period, ofPeriod]) => [
    period,
    totalsByModel(
      ofPeriod.flatMap(([, ofDay]) => ofDay),
      prices,
    ),
  ]);
}
