import { Info } from 'luxon';
import { dayOf, MINUTE_MS } from '../../core/time.ts';
import type { Prices } from '../../cost/prices.ts';
import type { Request } from './request-set.ts';
import { groupedBy, type TotalsByModel, totalsByModel } from './totals.ts';

export type DayUsage = { date: string } & TotalsByModel;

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

export function usageByDay(requests: readonly Request[], prices: Prices, zone?: string): DayUsage[] {
  const dateOf = calendarIn(zone);
  const days = groupedBy(requests, ({ at }) => dateOf(at));
  return [...days].map(([date, ofDay]) => ({ date, ...totalsByModel(ofDay, prices) }));
}
