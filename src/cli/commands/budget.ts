import { Option } from 'clipanion';
import { describeBudget, describeEstimate } from '../../analytics/budget/describe.ts';
import { type Estimate, estimateTask, loggedTasks, logTask } from '../../analytics/budget/estimate.ts';
import { type Plan, parseTasks, planTasks } from '../../analytics/budget/plan.ts';
import { billableTokens, budgetStatus, calibrate } from '../../analytics/budget/status.ts';
import { KINDS_HELP, taskKind } from '../../analytics/budget/task-kinds.ts';
import { usageHistory } from '../../analytics/usage/history.ts';
import { noUsageNote, skippedIn, skippedNotes } from '../../analytics/usage/notes.ts';
import { counted, wholeFigure } from '../../core/figures.ts';
import { HOUR_MS } from '../../core/time.ts';
import { UserError } from '../../core/user-error.ts';
import { numberArgument, tokensArgument } from '../arguments.ts';
import { ReportCommand, usageOf } from '../command.ts';
import { chosenReaders, hostOption } from '../hosts.ts';
import { withProgress } from '../progress.ts';
import { table } from '../table.ts';

/** A command about one kind of task. */
abstract class TaskCommand extends ReportCommand {
  category = Option.String('-c,--category', '', { description: 'Such as code.' });
  subcategory = Option.String('-s,--subcategory', '', { description: 'Such as bug_fix.' });
}

export class BudgetCommand extends ReportCommand {
  static override usage = usageOf('budget', {
    description: 'Show what is left of the five-hour and weekly limits',
    details: `
      The percentages and reset times are Claude Code’s own, which it has only on a subscription. The rest is
      estimated, with every kind of token weighed by its list price, and each figure names its source. A \`guess\` takes
      the week’s busiest earlier window, or 500,000 input and output tokens with your usual cache use, for the limit.
    `,
    examples: [['For an agent to read before a task', '$0 budget --json']],
  });

  async execute(): Promise<void> {
    const runtime = await this.withReader();
    const status = budgetStatus(runtime);
    this.report(status, () => describeBudget(status, runtime.now()));
  }
}

export class CalibrateCommand extends BudgetCommand {
  static override usage = usageOf('calibrate', {
    description: 'Work out your window’s limit from the percentage Claude shows',
    examples: [['When /usage shows 25% used', '$0 calibrate -p 25']],
  });

  percent = Option.String('-p,--percent', { description: 'How much of the current window is used, from 1 to 100.' });

  override async execute(): Promise<void> {
    if (this.percent === undefined) throw new UserError('Give the percentage that /usage shows, as in: -p 25');
    calibrate(await this.withReader(), numberArgument('--percent', this.percent.replace(/%$/, ''), 1, 100));
    await super.execute();
  }
}

export class EstimateCommand extends TaskCommand {
  static override usage = usageOf('estimate', {
    description: 'Estimate the tokens a kind of task takes',
    details: `
      The kinds: ${KINDS_HELP}.

      The default for a bug fix, 18,000 tokens, is token-learn’s published figure, and the others are guesses in
      proportion. Tasks that you record with \`spillway log\` replace them: five weigh 40%, and thirty 95%.
      \`recommended_budget\` adds 15%, 35% or 60% for a kind of low, medium or high variance.
    `,
    examples: [['A bug fix', '$0 estimate -c code -s bug_fix']],
  });

  async execute(): Promise<void> {
    const estimate = estimateTask(taskKind(this.category, this.subcategory), loggedTasks(this.runtime.home));
    this.report(estimate, () => describeEstimate(estimate));
  }
}

export class LogCommand extends TaskCommand {
  static override usage = usageOf('log', {
    description: 'Record what a finished task took, to improve estimates',
    details: `The kinds: ${KINDS_HELP}.`,
    examples: [['A bug fix that took 22,400 tokens', '$0 log -c code -s bug_fix -t 22400']],
  });

  tokens = Option.String('-t,--tokens', { description: 'The input and output tokens it took.' });

  async execute(): Promise<void> {
    const kind = taskKind(this.category, this.subcategory);
    if (this.tokens === undefined) throw new UserError('Give the tokens that the task took, as in: -t 22400');
    const tokens = tokensArgument('--tokens', this.tokens, 1);
    logTask(this.runtime, kind, tokens);
    const estimate = estimateTask(kind, loggedTasks(this.runtime.home));
    this.report({ tokens, ...estimate }, () => `Logged ${counted(tokens, 'token')}.\n${describeEstimate(estimate)}`);
  }
}

function describePlan({ budget, tasks, deferred, remaining }: Plan): string {
  const row = (task: Estimate, fits: string): (string | number)[] => [
    `${task.category}/${task.subcategory}`,
    task.estimated_tokens,
    task.recommended_budget,
    task.source,
    fits,
  ];
  const rows = [...tasks.map((task) => row(task, 'yes')), ...deferred.map((task) => row(task, 'no'))];
  const outcome = `${wholeFigure(budget)} tokens hold ${counted(tasks.length, 'task')}, with ${wholeFigure(remaining)} to spare.`;
  return `${table(['task', 'estimate', 'with margin', 'basis', 'fits'], rows)}\n\n${outcome}`;
}

export class PlanCommand extends ReportCommand {
  static override usage = usageOf('plan', {
    description: 'Show which tasks fit in a token budget',
    examples: [
      ['What fits in 100,000 tokens', '$0 plan -b 100000'],
      ['Whether these fit in the window', `$0 plan -t '[{"category":"code","subcategory":"bug_fix"}]'`],
    ],
  });

  budget = Option.String('-b,--budget', { description: 'Tokens to spend (what is left of the window).' });
  tasks = Option.String('-t,--tasks', {
    description: 'A JSON list of tasks, most important first (one of each kind).',
  });

  async execute(): Promise<void> {
    const runtime = await this.withReader();
    const wanted = this.tasks === undefined ? undefined : parseTasks(this.tasks, '--tasks');
    const budget =
      this.budget === undefined ? budgetStatus(runtime).remaining : tokensArgument('--budget', this.budget, 0);
    const plan = planTasks(budget, loggedTasks(runtime.home), wanted);
    const origin = this.budget === undefined ? ' The budget is the estimate from `spillway budget`.' : '';
    this.report(plan, () => describePlan(plan) + origin);
  }
}

export class ScanCommand extends ReportCommand {
  static override usage = usageOf('scan', {
    description: 'Import transcripts into the usage history',
    details: `
      Hosts delete old transcripts, so Spillway keeps a history of their counts, with no conversation text. \`usage\`
      and \`budget\` add what is new by themselves, and so does the end of a Claude Code session of under 30 MB. This
      reads transcripts again from their start, which also mends a damaged history. Nothing is ever counted twice.
    `,
    examples: [['The last two days', '$0 scan --hours 48']],
  });

  hours = Option.String('--hours', { description: 'The last so many hours (24).' });
  all = Option.Boolean('--all', false, { description: 'Every transcript.' });
  host = hostOption();

  async execute(): Promise<void> {
    if (this.all && this.hours !== undefined) throw new UserError('Give --hours or --all, not both.');
    const readers = await chosenReaders(this.context, this.host);
    const since = this.all ? 0 : this.runtime.now() - numberArgument('--hours', this.hours ?? '24', 0) * HOUR_MS;
    const history = await withProgress(this.context.stderr, 'Reading transcripts', (onProgress) =>
      usageHistory(this.runtime, { since, reread: true, onProgress }, readers),
    );
    if (history.fault) throw new UserError(`The usage history could not be kept: ${history.fault}`);
    const found = {
      files: history.files,
      sessions: new Set(history.requests.map(({ session }) => session)).size,
      requests: history.requests.length,
      new_requests: history.newRequests,
      billable: billableTokens(history.requests),
      skipped: skippedIn(history),
    };
    this.report(found, () => {
      if (found.requests + found.new_requests === 0)
        return noUsageNote(readers, this.runtime.env, this.all ? undefined : '--all');
      const read = `Read ${counted(found.files, 'transcript')} and imported ${counted(found.new_requests, 'new request')}.`;
      const held = `The period has ${counted(found.requests, 'request')} in ${counted(found.sessions, 'session')}.`;
      return [`${read} ${held}`, ...skippedNotes(history)].join('\n');
    });
  }
}
