import { Command, Option } from 'clipanion';
import { blockOf } from '../../analytics/usage/blocks.ts';
import { agentName, usageByGroup } from '../../analytics/usage/groups.ts';
import { labelOf, pathLabel, sessionLabel } from '../../analytics/usage/label.ts';
import { usageByPeriod, WEEKDAYS, weekOf } from '../../analytics/usage/periods.ts';
import {
  sumOfTotals,
  type TokenTotals,
  type Totals,
  type TotalsByModel,
  totalsByModel,
  totalsOf,
} from '../../analytics/usage/totals.ts';
import { explain } from '../../analytics/usage/why/explain.ts';
import { explanationTables, HOW_TRACED } from '../../analytics/usage/why/tables.ts';
import { traceAll } from '../../analytics/usage/why/trace-all.ts';
import { type UsageWindow, windowsOf } from '../../analytics/usage/windows.ts';
import { dollars, duration, wholeFigure } from '../../core/figures.ts';
import { choiceArgument, wholeArgument } from '../arguments.ts';
import { GROUPS } from '../command.ts';
import { withProgress } from '../progress.ts';
import { table } from '../table.ts';
import { type Usage, UsageCommand } from '../usage-command.ts';

const MAX_ROWS = 100;

type TableRow = [labels: string[], totals: Totals & Partial<Pick<TotalsByModel, 'modelBreakdowns'>>];

/** The output here includes reasoning for every host, so that the rows of a table add up. */
function figures(tokens: TokenTotals, cost: string): string[] {
  const { inputTokens, outputTokens, cacheCreationTokens, cacheReadTokens, reasoningTokens = 0 } = tokens;
  return [
    ...[inputTokens, outputTokens + reasoningTokens, cacheCreationTokens, cacheReadTokens].map(wholeFigure),
    cost,
  ];
}

/** A usage report whose rows each have labels, tokens and a cost. */
abstract class UsageTableCommand extends UsageCommand {
  breakdown = Option.Boolean('-b,--breakdown', false, { description: 'Add a line for each model.' });

  /** The last of the rows, above the totals of them all. */
  protected usageTable(head: readonly string[], rows: readonly TableRow[], totals: Totals): string {
    const alone = (label: string): string[] => head.map((_name, at) => (at === 0 ? label : ''));
    const shown: TableRow[] = [...rows.slice(-MAX_ROWS), [alone('total'), totals]];
    const cells = shown.flatMap(([labels, row]) => [
      [...labels, ...figures(row, `${row.unpricedModels ? '~' : ''}${dollars(row.totalCost)}`)],
      ...(this.breakdown ? (row.modelBreakdowns ?? []) : []).map((model) => [
        ...alone(`  ${labelOf(model.modelName.replace(/^claude-|-\d{8}$/g, ''), 24)}`),
        ...figures(model, `${row.unpricedModels?.includes(model.modelName) ? '~' : ''}${dollars(model.cost)}`),
      ]),
    ]);
    const text = table([...head, 'input', 'output', 'cache write', 'cache read', 'cost'], cells);
    if (rows.length <= MAX_ROWS) return text;
    return `${text}\n\nThe total includes ${rows.length - MAX_ROWS} more rows; see them with --json or a shorter period.`;
  }

  protected reportRows<Row extends TotalsByModel>(
    usage: Usage,
    [name, rows]: [name: string, rows: Row[]],
    head: readonly string[],
    labels: (row: Row) => string[],
  ): void {
    const totals = sumOfTotals(rows);
    this.reportUsage(usage, { [name]: rows, totals }, () => {
      const shownTotals = this.breakdown ? totalsByModel(usage.requests, usage.prices) : totals;
      return this.usageTable(
        head,
        rows.map((row) => [labels(row), row]),
        shownTotals,
      );
    });
  }

  /** The list and its rows' fields are named as ccusage names them. */
  protected async reportPeriods(name: string, field: string, periodOf: (date: string) => string): Promise<void> {
    const usage = await this.readUsage();
    const periods = usageByPeriod(usage.requests, usage.prices, this.timezone, periodOf);
    const labels = new Map(periods.map(([period, totals]) => [{ [field]: period, ...totals }, [period]]));
    this.reportRows(usage, [name, [...labels.keys()]], [field], (row) => labels.get(row) ?? []);
  }
}

const cheapestFirst = (a: Totals, b: Totals): number => a.totalCost - b.totalCost || a.totalTokens - b.totalTokens;

export class UsageDailyCommand extends UsageTableCommand {
  static override paths = [['usage', 'daily']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Show tokens and cost by day',
    details: `
      This and the other tables read the agents’ transcripts on this computer, and see no other device or web chat. A
      request counts once, however many rows and files repeat it. A turn that you rewound was paid for, so it counts,
      and an advisor that a reply consulted is a request of its own. \`inputTokens\` never includes cached tokens.
      Gemini CLI and opencode count reasoning apart, in \`reasoningTokens\`. Damaged lines and unreadable files are
      counted in \`skipped\`.

      The totals are lower bounds. Claude Code does not log the request that writes a summary, and up to 2.1.39 it
      often logs too little output. Fees for web search are left out. Older versions of Copilot CLI record only
      totals, when they exit.

      The rules and the JSON field names follow ccusage, but for these. Replies that a gateway gave one id are told
      apart by session and size. Long-context rates apply to the whole request, not to the excess. pi’s forks count
      once, and its compactions count. Codex’s priority tier is priced only where the transcript records it.

      Costs are API list prices, or what opencode, OpenClaw or pi recorded. A model with no price is named in
      \`unpricedModels\`, and adds no cost.
    `,
    examples: [
      ['The last week', '$0 usage daily --since 7d'],
      ['Every host’s, with a line for each model', '$0 usage daily --host all --breakdown'],
      ['In ccusage’s field names', '$0 usage daily --json --timezone UTC'],
    ],
  });

  async execute(): Promise<void> {
    await this.reportPeriods('daily', 'date', (date) => date);
  }
}

export class UsageWeeklyCommand extends UsageTableCommand {
  static override paths = [['usage', 'weekly']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Show tokens and cost by week',
    examples: [['In weeks from Monday', '$0 usage weekly --start-of-week monday']],
  });

  startOfWeek = Option.String('-w,--start-of-week', 'sunday', { description: 'The first day of a week (sunday).' });

  async execute(): Promise<void> {
    const firstDay = choiceArgument('--start-of-week', this.startOfWeek.toLowerCase(), WEEKDAYS);
    await this.reportPeriods('weekly', 'week', (date) => weekOf(date, firstDay));
  }
}

export class UsageMonthlyCommand extends UsageTableCommand {
  static override paths = [['usage', 'monthly']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Show tokens and cost by month',
    examples: [['This project’s', '$0 usage monthly --project .']],
  });

  async execute(): Promise<void> {
    await this.reportPeriods('monthly', 'month', (date) => date.slice(0, 7));
  }
}

export class UsageSessionCommand extends UsageTableCommand {
  static override paths = [['usage', 'session']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Show tokens and cost by session, subagents included',
    examples: [['The last day’s', '$0 usage session --since 1d']],
  });

  async execute(): Promise<void> {
    const usage = await this.readUsage();
    const sessions = usageByGroup(
      usage.requests,
      usage.prices,
      ({ host, session }) => `${host} ${session}`,
      ({ host, session, project }) => ({ sessionId: session, projectPath: project, ...(this.host && { host }) }),
    ).sort((a, b) => Date.parse(a.lastActivity) - Date.parse(b.lastActivity));
    this.reportRows(usage, ['sessions', sessions], ['last active', 'session', 'project'], (row) => [
      this.localTime(row.lastActivity),
      sessionLabel(row.sessionId),
      pathLabel(row.projectPath, 28),
    ]);
  }
}

export class UsageProjectCommand extends UsageTableCommand {
  static override paths = [['usage', 'project']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Show tokens and cost by project, the costliest last',
    details: `
      A project is the folder that a session started in, with \`-\` for each character that is no letter or digit.
    `,
    examples: [['The last month’s', '$0 usage project --since 30d']],
  });

  async execute(): Promise<void> {
    const usage = await this.readUsage();
    const projects = usageByGroup(
      usage.requests,
      usage.prices,
      ({ project }) => project,
      ({ project }) => ({ projectPath: project }),
    ).sort(cheapestFirst);
    this.reportRows(usage, ['projects', projects], ['project'], (row) => [pathLabel(row.projectPath, 44)]);
  }
}

export class UsageBranchCommand extends UsageTableCommand {
  static override paths = [['usage', 'branch']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Show tokens and cost by git branch, the costliest last',
    details: `
      Claude Code records the branch throughout, Codex and Copilot CLI at a session’s start, and the other hosts not
      at all.
    `,
    examples: [['This project’s', '$0 usage branch --project .']],
  });

  async execute(): Promise<void> {
    const usage = await this.readUsage();
    const branches = usageByGroup(
      usage.requests,
      usage.prices,
      ({ project, branch = '' }) => `${project} ${branch}`,
      ({ project, branch }) => ({ branch: branch ?? null, projectPath: project }),
    ).sort(cheapestFirst);
    this.reportRows(usage, ['branches', branches], ['branch', 'project'], (row) => [
      labelOf(row.branch ?? '(not recorded)', 32),
      pathLabel(row.projectPath, 24),
    ]);
  }
}

export class UsageSubagentCommand extends UsageTableCommand {
  static override paths = [['usage', 'subagent']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Show tokens and cost by type of subagent, beside the main agent’s',
    examples: [['The last week’s', '$0 usage subagent --since 7d']],
  });

  async execute(): Promise<void> {
    const usage = await this.readUsage();
    const agents = usageByGroup(usage.requests, usage.prices, agentName, (first) => ({ agent: agentName(first) }));
    this.reportRows(usage, ['agents', agents.sort(cheapestFirst)], ['agent'], (row) => [labelOf(row.agent, 40)]);
  }
}

export class UsageBlocksCommand extends UsageTableCommand {
  static override paths = [['usage', 'blocks']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Show tokens and cost by five-hour block',
    details: `
      A block lasts five hours from the hour of its first request, so it is a guess. One that the period touches is
      shown whole.
    `,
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
    const rowOf = ({ start, requests }: UsageWindow): TableRow => [
      [this.localTime(new Date(start).toISOString())],
      totalsByModel(requests, prices),
    ];
    const totals = totalsOf(
      windows.flatMap(({ requests }) => requests),
      prices,
    );
    this.reportUsage(usage, { blocks, totals }, () => {
      const text = this.usageTable(['guessed start'], windows.map(rowOf), totals);
      const pace = blocks.find(({ isActive }) => isActive)?.projection;
      if (!pace) return text;
      return `${text}\n\nThe open block has about ${duration(pace.remainingMinutes)} left, and at its pace will cost ${dollars(pace.totalCost)}.`;
    });
  }
}

const HOW_TO_SAVE =
  'To see which changes would cut these costs, by how much, and the command for each: spillway advise';
const LABEL_CHARS = { text: 64, json: 500 };

export class UsageWhyCommand extends UsageCommand {
  static override paths = [['usage', 'why']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Name the tools, commands and cache misses that cost the most',
    details: `
      Each request’s cost is shared among the things in its context, so a result is charged until the next compaction.
      The growth of the context is the host’s own count, and its split is estimated from sizes. A cache miss is 2,000
      or more tokens written again, priced over what reading them would have cost. The causes add up to the bill.
    `,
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
      return [...tables.map(({ head, rows }) => table(head, rows)), HOW_TRACED, HOW_TO_SAVE].join('\n\n');
    });
  }
}
