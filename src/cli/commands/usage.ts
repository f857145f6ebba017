import { Command, Option } from 'clipanion';
import { blockOf } from '../../analytics/usage/blocks.ts';
import { usageByDay } from '../../analytics/usage/daily.ts';
import { labelOf, pathLabel } from '../../analytics/usage/label.ts';
import { type SessionUsage, usageBySession } from '../../analytics/usage/sessions.ts';
import { sumOfTotals, type Totals, totalsOf } from '../../analytics/usage/totals.ts';
import { explain } from '../../analytics/usage/why/explain.ts';
import { explanationTables, HOW_TRACED } from '../../analytics/usage/why/tables.ts';
import { traceAll } from '../../analytics/usage/why/trace-all.ts';
import { type UsageWindow, windowsOf } from '../../analytics/usage/windows.ts';
import { dollars, duration, wholeFigure } from '../../core/figures.ts';
import { wholeArgument } from '../arguments.ts';
import { GROUPS } from '../command.ts';
import { withProgress } from '../progress.ts';
import { table } from '../table.ts';
import { UsageCommand } from '../usage-command.ts';

const MAX_ROWS = 100;

function figuresOf(totals: Totals): string[] {
  const { inputTokens, outputTokens, cacheCreationTokens, cacheReadTokens, totalCost, unpricedModels } = totals;
  const cost = `${unpricedModels ? '~' : ''}${dollars(totalCost)}`;
  return [...[inputTokens, outputTokens, cacheCreationTokens, cacheReadTokens].map(wholeFigure), cost];
}

/** The latest of some periods or sessions, each with its labels and figures, above the totals of them all. */
function usageTable<Item>(
  head: readonly string[],
  items: readonly Item[],
  rowOf: (item: Item) => [labels: string[], totals: Totals],
  totals: Totals,
): string {
  const rows = items.slice(-MAX_ROWS).map(rowOf);
  rows.push([head.map((_name, at) => (at === 0 ? 'total' : '')), totals]);
  const cells = rows.map(([labels, figures]) => [...labels, ...figuresOf(figures)]);
  const text = table([...head, 'input', 'output', 'cache write', 'cache read', 'cost'], cells);
  if (items.length <= MAX_ROWS) return text;
  return `${text}\n\nThe total includes ${items.length - MAX_ROWS} earlier rows; see them with --until or --json.`;
}

export class UsageDailyCommand extends UsageCommand {
  static override paths = [['usage', 'daily']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Show Claude Code’s tokens and cost by day',
    examples: [
      ['The last week', '$0 usage daily --since 7d'],
      ['In ccusage’s field names', '$0 usage daily --json --timezone UTC'],
    ],
  });

  async execute(): Promise<void> {
    const usage = await this.readUsage();
    const daily = usageByDay(usage.requests, usage.prices, this.timezone);
    const totals = sumOfTotals(daily);
    this.reportUsage(usage, { daily, totals }, () => usageTable(['date'], daily, (day) => [[day.date], day], totals));
  }
}

export class UsageSessionCommand extends UsageCommand {
  static override paths = [['usage', 'session']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Show tokens and cost by session, subagents included',
    examples: [['The last day’s', '$0 usage session --since 1d']],
  });

  async execute(): Promise<void> {
    const usage = await this.readUsage();
    const sessions = usageBySession(usage.requests, usage.prices);
    const labels = ({ lastActivity, sessionId, projectPath }: SessionUsage): string[] => [
      this.localTime(lastActivity),
      labelOf(sessionId.slice(0, 8), 8),
      pathLabel(projectPath, 28),
    ];
    const totals = sumOfTotals(sessions);
    this.reportUsage(usage, { sessions, totals }, () =>
      usageTable(['last active', 'session', 'project'], sessions, (session) => [labels(session), session], totals),
    );
  }
}

export class UsageBlocksCommand extends UsageCommand {
  static override paths = [['usage', 'blocks']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Show tokens and cost by five-hour block',
    details: 'Blocks are guessed from the times of requests. One that the period touches is shown whole.',
    examples: [['The last two days’', '$0 usage blocks --since 2d']],
  });

  async execute(): Promise<void> {
    // Where a block starts depends on the blocks before it.
    const usage = await this.readUsage({ wholeHistory: true });
    const { prices, history, runtime, since, until } = usage;
    const windows = windowsOf(history.requests).filter(({ requests }) =>
      requests.some(({ at }) => at >= since && at <= until),
    );
    const blocks = windows.map((window) => blockOf(window, prices, runtime.now()));
    const rowOf = ({ start, requests }: UsageWindow): [string[], Totals] => [
      [this.localTime(new Date(start).toISOString())],
      totalsOf(requests, prices),
    ];
    const totals = totalsOf(
      windows.flatMap(({ requests }) => requests),
      prices,
    );
    this.reportUsage(usage, { blocks, totals }, () => {
      const text = usageTable(['guessed start'], windows, rowOf, totals);
      const pace = blocks.find(({ isActive }) => isActive)?.projection;
      if (!pace) return text;
      return `${text}\n\nThe open block has about ${duration(pace.remainingMinutes)} left, and at its pace will cost ${dollars(pace.totalCost)}.`;
    });
  }
}

const LABEL_CHARS = { text: 64, json: 500 };

export class UsageWhyCommand extends UsageCommand {
  static override paths = [['usage', 'why']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Name the tools, commands and cache misses that cost the most',
    examples: [['Where last week’s money went', '$0 usage why --since 7d']],
  });

  limit = Option.String('--limit', '8', { description: 'Rows in each list (8).' });

  async execute(): Promise<void> {
    const limit = wholeArgument('--limit', this.limit, 1, 500);
    const usage = await this.readUsage();
    const traced = await withProgress(this.context.stderr, 'Tracing costs', (onProgress) =>
      traceAll(usage.runtime.env, usage, onProgress),
    );
    const labelChars = LABEL_CHARS[this.json ? 'json' : 'text'];
    const explanation = explain(usage.runtime, traced, { limit, labelChars, zone: this.timezone });
    this.reportUsage(usage, { ...explanation, totals: totalsOf(usage.requests, usage.prices) }, () => {
      const tables = Object.values(explanationTables(explanation)).filter(({ rows }) => rows.length > 0);
      return [...tables.map(({ head, rows }) => table(head, rows)), HOW_TRACED].join('\n\n');
    });
  }
}
