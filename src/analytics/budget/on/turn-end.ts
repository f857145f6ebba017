import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Contribution, FeatureHandler, TurnEndEvent } from '../../../core/events.ts';
import { dollars } from '../../../core/figures.ts';
import { total } from '../../../core/lists.ts';
import { signed } from '../../../core/notices.ts';
import { DAY_MS, localDayOf } from '../../../core/time.ts';
import { likelyCost, loadPrices } from '../../../cost/prices.ts';
import type { SessionRuntime } from '../../../sessions/reader.ts';
import { writeAtomically } from '../../../store/files.ts';
import { cacheFolder } from '../../../store/layout.ts';
import { isFirstInSession } from '../../../store/once.ts';
import { usageOfAllHosts } from '../../usage/history.ts';
import type { Request } from '../../usage/request.ts';

/** A session's cost is counted over this long. */
const SESSION_DAYS = 30;

/** Tells the user, once for each amount, that the day or the session has cost more than they set. */
export const handle: FeatureHandler<TurnEndEvent, SessionRuntime> = ({ origin }, runtime) => {
  const { home, settings, now } = runtime;
  const [daily, perSession] = [settings['budget.dailyUsd'], settings['budget.sessionUsd']];
  if (daily + perSession === 0) return undefined;
  const requests = usageOfAllHosts(runtime, now() - (perSession ? SESSION_DAYS : 2) * DAY_MS);
  const [prices, midnight] = [loadPrices(home), new Date(now()).setHours(0, 0, 0, 0)];
  const cost = (isIn: (request: Request) => boolean): number =>
    total(requests.filter(isIn), (each) => likelyCost(prices, each));
  const [today, session] = [cost(({ at }) => at >= midnight), cost((each) => each.session === origin.session)];
  const warnings: Contribution[] = [];
  const warn = (what: string, usd: number, amount: number): number =>
    warnings.push({
      op: 'notice',
      notice: signed(`${what} has cost ${dollars(usd)} at list prices, past the ${dollars(amount)} that you set.`),
    });
  const marker = join(cacheFolder(home), 'warned', `${localDayOf(now())}-${daily}`);
  if (daily && today > daily && !existsSync(marker)) {
    writeAtomically(marker, '');
    warn('Today', today, daily);
  }
  if (perSession && session > perSession && isFirstInSession(home, origin.session, 'told', `cost-${perSession}`))
    warn('This session', session, perSession);
  return warnings;
};
