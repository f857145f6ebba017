import { Option } from 'clipanion';
import { blockOf } from '../../analytics/usage/blocks.ts';
import { labelOf, pathLabel, sessionLabel } from '../../analytics/usage/label.ts';
import { calendarIn, WEEKDAYS, weekOf } from '../../analytics/usage/periods.ts';
import { personOf, type Request } from '../../analytics/usage/request.ts';
import { sumOfTotals, type Totals, totalsByModel, usageByGroup } from '../../analytics/usage/totals.ts';
import { windowsOf } from '../../analytics/usage/windows.ts';
import { dollars, duration } from '../../core/figures.ts';
import { groupedBy } from '../../core/lists.ts';
import { choiceArgument } from '../arguments.ts';
import { usageOf } from '../command.ts';
import { UsageTableCommand } from '../usage-table.ts';

abstract class UsagePeriodCommand extends UsageTableCommand {
  /** The list and its rows' fields are named as ccusage names them. */
  protected async reportPeriods(list: string, field: string, periodOf: (date: string) => string): Promise<void> {
    const usage = await this.readUsage();
    const dateOf = calendarIn(this.timezone);
    const days = groupedBy(usage.requests, ({ at }) => dateOf(at));
    const rows = [...groupedBy(days.keys(), periodOf)].map(([period, dates]) => {
      const requests = dates.flatMap((date) => days.get(date) ?? []);
      return { [field]: period, ...totalsByModel(requests, usage.prices) };
    });
    this.reportRows(usage, list, rows, { [field]: (row) => String(Reflect.get(row, field)) });
  }
}

const cheapestFirst = (a: Totals, b: Totals): number => a.totalCost - b.totalCost || a.totalTokens - b.totalTokens;

export class UsageDailyCommand extends UsagePeriodCommand {
  static override usage = usageOf('usage daily', {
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
      apart by session and size. Long-context rates apply to the whole request, not to the excess. A fork’s copies count
      once, and pi’s compactions count. Codex’s priority tier is priced only where the transcript records it.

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

export class UsageWeeklyCommand extends UsagePeriodCommand {
  static override usage = usageOf('usage weekly', {
    description: 'Show tokens and cost by week',
    examples: [['In weeks from Monday', '$0 usage weekly --start-of-week monday']],
  });

  startOfWeek = Option.String('-w,--start-of-week', 'sunday', { description: 'The first day of a week (sunday).' });

  async execute(): Promise<void> {
    const firstDay = choiceArgument('--start-of-week', this.startOfWeek.toLowerCase(), WEEKDAYS);
    await this.reportPeriods('weekly', 'week', (date) => weekOf(date, firstDay));
  }
}

export class UsageMonthlyCommand extends UsagePeriodCommand {
  static override usage = usageOf('usage monthly', {
    description: 'Show tokens and cost by month',
    examples: [['This project’s', '$0 usage monthly --project .']],
  });

  async execute(): Promise<void> {
    await this.reportPeriods('monthly', 'month', (date) => date.slice(0, 7));
  }
}

export class UsageSessionCommand extends UsageTableCommand {
  static override usage = usageOf('usage session', {
    description: 'Show tokens and cost by session, subagents included',
    examples: [['The last day’s', '$0 usage session --since 1d']],
  });

  async execute(): Promise<void> {
    const usage = await this.readUsage();
    const sessions = usageByGroup(
      usage.requests,
      usage.prices,
      ({ host, session }) => `${host} ${session}`,
      ({ host, session, project, person }) => ({
        sessionId: session,
        projectPath: project,
        person,
        host: this.host && host,
      }),
    ).sort((a, b) => (a.lastActivity < b.lastActivity ? -1 : Number(a.lastActivity > b.lastActivity)));
    this.reportRows(usage, 'sessions', sessions, {
      'last active': (row) => this.localTime(Date.parse(row.lastActivity)),
      ...(this.include.length > 0 && { person: personOf }),
      session: (row) => sessionLabel(row.sessionId),
      project: (row) => pathLabel(row.projectPath, 28),
    });
  }
}

export class UsageProjectCommand extends UsageTableCommand {
  static override usage = usageOf('usage project', {
    description: 'Show tokens and cost by project, the costliest last',
    details: `
      A project is the folder that a session started in, with \`-\` for each character that is no letter or digit.
    `,
    examples: [['The last month’s', '$0 usage project --since 30d']],
  });

  async execute(): Promise<void> {
    const usage = await this.readUsage();
    const nameOf = ({ project }: Request): { projectPath: string } => ({ projectPath: project });
    const projects = usageByGroup(usage.requests, usage.prices, ({ project }) => project, nameOf).sort(cheapestFirst);
    this.reportRows(usage, 'projects', projects, { project: (row) => pathLabel(row.projectPath, 44) });
  }
}

export class UsageBranchCommand extends UsageTableCommand {
  static override usage = usageOf('usage branch', {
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
    this.reportRows(usage, 'branches', branches, {
      branch: (row) => labelOf(row.branch ?? '(not recorded)', 32),
      project: (row) => pathLabel(row.projectPath, 24),
    });
  }
}

export class UsageSubagentCommand extends UsageTableCommand {
  static override usage = usageOf('usage subagent', {
    description: 'Show tokens and cost by type of subagent, beside the main agent’s',
    examples: [['The last week’s', '$0 usage subagent --since 7d']],
  });

  async execute(): Promise<void> {
    const usage = await this.readUsage();
    const agentName = ({ sidechain, agent }: Request): string => agent ?? (sidechain ? '(subagent)' : '(main)');
    const agents = usageByGroup(usage.requests, usage.prices, agentName, (first) => ({ agent: agentName(first) }));
    this.reportRows(usage, 'agents', agents.sort(cheapestFirst), { agent: (row) => labelOf(row.agent, 40) });
  }
}

export class UsageBlocksCommand extends UsageTableCommand {
  static override usage = usageOf('usage blocks', {
    description: 'Show tokens and cost by five-hour block',
    details: `
      A block lasts five hours from the hour of its first request, so it is a guess. One that the period touches is
      shown whole. Each person has blocks of their own.
    `,
    examples: [['The last two days’', '$0 usage blocks --since 2d']],
  });

  async execute(): Promise<void> {
    // Where a block starts depends on the blocks before it.
    const usage = await this.readUsage({ wholeHistory: true });
    const { prices, history, runtime, since, until } = usage;
    const rows = [...groupedBy(history.requests, personOf).values()]
      .flatMap((ofPerson) => windowsOf(ofPerson))
      .filter(({ requests }) => requests.some(({ at }) => at >= since && at <= until))
      .sort((a, b) => a.start - b.start)
      .map((window) => ({ window, person: window.requests[0]?.person, ...totalsByModel(window.requests, prices) }));
    const blocks = rows.map((row) => blockOf(row.window, row, runtime.now()));
    const totals = sumOfTotals(rows);
    const isTeam = this.include.length > 0;
    this.reportUsage(usage, { blocks, totals }, () => {
      const text = this.usageTable(
        rows,
        { 'guessed start': (row) => this.localTime(row.window.start), ...(isTeam && { person: personOf }) },
        totals,
      );
      const pace = !isTeam && blocks.find(({ isActive }) => isActive)?.projection;
      if (!pace) return text;
      return `${text}\n\nThe open block has about ${duration(pace.remainingMinutes)} left, and at its pace will cost ${dollars(pace.totalCost)}.`;
    });
  }
}
