import { Option } from 'clipanion';
import { DateTime } from 'luxon';
import { asMarkdown, caveats, details, headline } from '../../analytics/savings/describe.ts';
import { recentEvents } from '../../analytics/savings/rollup.ts';
import { QUICK_AUDIT_BYTES, type SavingsSummary, summariseSavings } from '../../analytics/savings/summary.ts';
import { GROUPINGS, type Grouping } from '../../analytics/savings/tally.ts';
import type { Settings } from '../../config/schema.ts';
import { total } from '../../core/lists.ts';
import { UserError } from '../../core/user-error.ts';
import { choiceArgument, timeArgument, wholeArgument } from '../arguments.ts';
import { ReportCommand, usageOf } from '../command.ts';
import { chosenReaders } from '../hosts.ts';
import { withProgress } from '../progress.ts';
import { table } from '../table.ts';

const MAX_GROUP_ROWS = 40;
const COLUMNS = ['events', 'baseline_tokens', 'returned_tokens', 'saved_tokens', 'fetch_backs'] as const;

function nothingRecorded({ trackSavings }: Settings, isFiltered: boolean): string {
  if (!trackSavings) return 'Nothing is recorded, because trackSavings is off.';
  if (isFiltered) return 'Nothing is recorded for that selection. `spillway stats` shows all there is.';
  return 'Nothing is recorded yet. `spillway replay` shows what your past sessions would have saved.';
}

function groupTable(by: Grouping, groups: NonNullable<SavingsSummary['groups']>): string {
  const shown = by === 'day' ? groups : groups.slice(0, MAX_GROUP_ROWS);
  const rest = groups.slice(shown.length);
  const rows = shown.map((group) => [group.key, ...COLUMNS.map((column) => group[column])]);
  if (rest.length > 0) {
    rows.push([`${rest.length} more in --json`, ...COLUMNS.map((column) => total(rest, (group) => group[column]))]);
  }
  return table([by, 'events', 'baseline', 'returned', 'saved', 'fetch-backs'], rows);
}

function savingsText(summary: SavingsSummary, by: Grouping | undefined): string {
  const lines = [headline(summary), ...details(summary), ...caveats(summary)];
  if (!by || !summary.groups) return lines.join('\n');
  return [groupTable(by, summary.groups), '', ...lines].join('\n');
}

/** A command that sums the ledger. */
abstract class SavingsCommand extends ReportCommand {
  session = Option.String('--session', { description: 'Only this session.' });
  verify = Option.Boolean('--verify', false, { description: 'Check every transcript now, however long it takes.' });

  protected async reportSavings(
    sinceText: string | undefined,
    by: Grouping | undefined,
    isMarkdown = false,
  ): Promise<void> {
    const { session } = this;
    const since = sinceText === undefined ? undefined : timeArgument('--since', sinceText, this.runtime.now());
    const readers = await chosenReaders(this.context, 'all');
    const summary = await withProgress(this.context.stderr, 'Checking transcripts', (onProgress) => {
      const audit =
        this.verify || isMarkdown
          ? { readers, maxBytes: Number.POSITIVE_INFINITY, onProgress }
          : { readers, maxBytes: QUICK_AUDIT_BYTES };
      return summariseSavings(this.runtime, { since, session, by, audit });
    });
    const nothing = summary.events === 0 && nothingRecorded(this.runtime.settings, (since ?? session) !== undefined);
    if (isMarkdown) this.print(`### Spillway\n\n${nothing || asMarkdown(summary)}`);
    else this.report(summary, () => nothing || savingsText(summary, by));
  }
}

export class StatsCommand extends SavingsCommand {
  static override usage = usageOf('stats', {
    description: 'Show what Spillway saved, net of its costs',
    details: `
      The baseline is what today’s client would have sent. Added context and fetch-backs are subtracted, so the saving can
      be negative. \`spillway run\` and \`spillway reduce\` in a terminal spare no model anything, and record no
      saving.

      The money comes from the transcripts, where a session counts whole even with --since. A plain run reads a few
      megabytes of them, newest first, and says how many sessions still wait. In the JSON, \`bill.saved_usd_by_lever\`
      has the parts.
    `,
    examples: [
      ['In a few lines', '$0 stats'],
      ['This week, by rule', '$0 stats --since 7d --by rule'],
      ['For a GitHub Actions job', '$0 stats --markdown >> "$GITHUB_STEP_SUMMARY"'],
    ],
  });

  since = Option.String('--since', { description: 'Only since an age (12h) or a date.' });
  by = Option.String('--by', { description: `Group by ${GROUPINGS.join(', ')}.` });
  markdown = Option.Boolean('--markdown', false, { description: 'Print the cost and the saving as Markdown.' });
  byOp = Option.Boolean('--by-op', false, { description: 'The same as --by op.' });

  async execute(): Promise<void> {
    const by = this.by === undefined ? undefined : choiceArgument('--by', this.by, GROUPINGS);
    if (this.byOp && by && by !== 'op') throw new UserError(`Give either --by-op or --by ${by}, not both.`);
    if (this.markdown && (this.json || this.byOp || by))
      throw new UserError('--markdown cannot go with --json or --by.');
    await this.reportSavings(this.since, this.byOp ? 'op' : by, this.markdown);
  }
}

export class StatsRecentCommand extends ReportCommand {
  static override usage = usageOf('stats recent', {
    description: 'List the latest savings and costs, one by one',
    details: `
      Savings are \`spill\` (a preview), \`sweep\` (a stub), \`thinking\` (dropped by a sweep), \`defer\` (a tool’s
      definition) and \`listing\` (brief descriptions). Costs are \`fetch-back\`, \`recall\`, \`memory\`,
      \`checkpoint\` (notes) and \`notice\`, and Spillway’s own requests, \`fork\` and \`ping\`. \`summary\`,
      \`lifetime\`, \`turn\`, \`holdout\` and \`treated\` only mark what happened in a session.
    `,
    examples: [['The last fifty', '$0 stats recent --limit 50']],
  });

  limit = Option.String('--limit', '20', { description: 'At most this many (20).' });

  async execute(): Promise<void> {
    const { home, settings } = this.runtime;
    const events = recentEvents(home, wholeArgument('--limit', this.limit, 1));
    this.report(events, () => {
      if (events.length === 0) return nothingRecorded(settings, false);
      const rows = events.map((event) => [
        DateTime.fromMillis(event.at).toFormat('yyyy-MM-dd HH:mm'),
        event.op,
        event.rule ?? '-',
        event.artifact ?? '-',
        event.baseline_tokens,
        event.returned_tokens,
        event.saved_tokens,
      ]);
      return table(['when', 'op', 'rule', 'artifact', 'baseline', 'returned', 'saved'], rows);
    });
  }
}

export class StatsReportCommand extends SavingsCommand {
  static override usage = usageOf('stats report', {
    description: 'Show the savings of the last 14 days, day by day',
    examples: [['A month', '$0 stats report --days 30']],
  });

  days = Option.String('--days', '14', { description: 'How many days, today included (14).' });

  async execute(): Promise<void> {
    const firstDay = DateTime.now().minus({ days: wholeArgument('--days', this.days, 1, 3660) - 1 });
    await this.reportSavings(firstDay.toISODate(), 'day');
  }
}
