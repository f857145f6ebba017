import { lstatSync } from 'node:fs';
import { resolve } from 'node:path';
import { Option } from 'clipanion';
import { DateTime, Info } from 'luxon';
import { addExports, findExports } from '../analytics/team/include.ts';
import { type UsageHistory, usageHistory } from '../analytics/usage/history.ts';
import { noUsageNote, skippedIn, skippedNotes, unpricedNotes } from '../analytics/usage/notes.ts';
import { calendarIn } from '../analytics/usage/periods.ts';
import { inProject } from '../analytics/usage/projects.ts';
import type { Request } from '../analytics/usage/request.ts';
import { type Totals, usageByGroup } from '../analytics/usage/totals.ts';
import { type Explanation, explain } from '../analytics/usage/why/explain.ts';
import { traceAll } from '../analytics/usage/why/trace-all.ts';
import type { Runtime } from '../config/runtime.ts';
import { dollars } from '../core/figures.ts';
import { HOUR_MS } from '../core/time.ts';
import { UserError } from '../core/user-error.ts';
import { loadPrices, type Prices } from '../cost/prices.ts';
import type { TranscriptReader } from '../sessions/reader.ts';
import { timeArgument } from './arguments.ts';
import { ReportCommand } from './command.ts';
import { chosenReaders, hostOption } from './hosts.ts';
import { withProgress } from './progress.ts';

export interface Usage {
  runtime: Runtime;
  readers: TranscriptReader[];
  prices: Prices;
  history: UsageHistory;
  /** Those of the history that are in the period asked for. */
  requests: Request[];
  since: number;
  until: number;
  includedSavings: Map<string, number>;
}

const DATE_ALONE = /^\d{4}-?\d\d-?\d\d$/;

/** A command that reports on the usage history over a period. */
export abstract class UsageCommand extends ReportCommand {
  since = Option.String('--since', { description: 'Only since an age (7d) or a date.' });
  until = Option.String('--until', { description: 'Only up to an age, or the end of a date.' });
  timezone = Option.String('--timezone', { description: 'For dates, such as UTC or Europe/Paris (this computer’s).' });
  project = Option.String('-p,--project', {
    description: 'Only one project, by its folder (.) or the end of its name.',
  });
  host = hostOption();
  include = Option.Array('--include', [], { description: 'Add a file or a folder of exports. --host is then all.' });

  private period(now: number): { since: number; until: number } {
    const zone = this.timezone;
    if (zone !== undefined && !Info.normalizeZone(zone).isValid) {
      throw new UserError(`--timezone must be a name such as UTC or Europe/Paris, not "${zone}".`);
    }
    const since = this.since === undefined ? 0 : timeArgument('--since', this.since, now, zone);
    if (this.until === undefined) return { since, until: Number.POSITIVE_INFINITY };
    const at = timeArgument('--until', this.until, now, zone);
    const until = DATE_ALONE.test(this.until) ? DateTime.fromMillis(at, { zone }).endOf('day').toMillis() : at;
    if (until < since) throw new UserError(`--until ${this.until} is before --since ${this.since}.`);
    return { since, until };
  }

  /** With `wholeHistory`, `history` also holds what lies outside the period, and exports are added up by the hour. */
  protected async readUsage({ wholeHistory = false, everyHost = this.include.length > 0 } = {}): Promise<Usage> {
    const { runtime } = this;
    const { since, until } = this.period(runtime.now());
    const prices = loadPrices(runtime.home);
    const readers = await chosenReaders(this.context, this.host ?? (everyHost ? 'all' : undefined));
    const exports = this.include.flatMap((path) => findExports(resolve(runtime.cwd, path)));
    const history = await withProgress(this.context.stderr, 'Reading transcripts', (onProgress) =>
      usageHistory(runtime, { since: wholeHistory ? 0 : since, onProgress }, readers),
    );
    const isInPeriod = (at: number): boolean => at >= since && at <= until;
    const dateOf = calendarIn(this.timezone);
    const byDay = (at: number): unknown => (isInPeriod(at) ? dateOf(at) : undefined);
    const byHour = (at: number): unknown => 2 * Math.floor(at / HOUR_MS) + Number(isInPeriod(at));
    const inclusion = { prices, hosts: readers.map(({ host }) => host), spanOf: wholeHistory ? byHour : byDay };
    const includedSavings = await withProgress(this.context.stderr, 'Reading exports', (onProgress) =>
      addExports(history, exports, { ...inclusion, onProgress }),
    );
    if (history.fault) this.warn(`The usage history could not be kept: ${history.fault}`);
    if (this.json) for (const note of skippedNotes({ ...history, damagedLines: 0 })) this.warn(note);
    if (this.project !== undefined) history.requests = inProject(history.requests, this.project, runtime);
    const requests = history.requests.filter(({ at }) => isInPeriod(at));
    return { runtime, readers, prices, history, requests, since, until, includedSavings };
  }

  protected async explainUsage(usage: Usage, limit: number, labelChars: number): Promise<Explanation> {
    const traced = await withProgress(this.context.stderr, 'Tracing costs', (onProgress) =>
      traceAll(this.runtime, usage, onProgress),
    );
    return explain(this.runtime, traced, { limit, labelChars, zone: this.timezone });
  }

  /** Prints a report with what its totals leave out. */
  protected reportUsage(usage: Usage, data: { totals: Totals } & Record<string, unknown>, asText: () => string): void {
    const { runtime, prices, history, requests } = usage;
    const hostOf = ({ host }: Request): { host?: string } => ({ host });
    const hosts = usage.readers[1] && usageByGroup(requests, prices, ({ host }) => host, hostOf);
    const costs = hosts?.map(({ host, totalCost }) => `${host} ${dollars(totalCost)}`) ?? [];
    const byHost = costs.length > (this.host ? 0 : 1) ? `By host: ${costs.join(', ')}.\n` : '';
    this.report({ ...data, hosts, pricesDate: prices.date, skipped: skippedIn(history) }, () => {
      const body =
        requests.length === 0
          ? this.noUsage(usage)
          : `${asText()}\n\n${byHost}Costs are at API list prices of ${prices.date}, whatever your plan.`;
      return [body, ...unpricedNotes(data.totals, runtime.home), ...skippedNotes(history)].join('\n');
    });
  }

  protected outputPath(given: string, example: string): string {
    const path = resolve(this.context.cwd, given);
    if (lstatSync(path, { throwIfNoEntry: false })?.isFile() !== false) return path;
    throw new UserError(`${path} is not a regular file. Give the name of a file, such as ${example}.`);
  }

  protected noUsage({ readers, runtime }: Usage): string {
    const period = this.since ?? this.until;
    if (this.project === undefined) return noUsageNote(readers, runtime.env, period && 'a longer one');
    return `No usage of the project "${this.project}"${period ? ' in that period' : ''}. \`spillway usage project\` lists the projects.`;
  }

  protected localTime(at: number): string {
    return DateTime.fromMillis(at, { zone: this.timezone, locale: 'en-US' }).toFormat('yyyy-MM-dd HH:mm');
  }
}
