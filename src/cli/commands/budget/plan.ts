import { Command, Option } from 'clipanion';
import type { Estimate } from '../../../analytics/budget/estimate.ts';
import { type Plan, parseTasks, planTasks } from '../../../analytics/budget/plan.ts';
import { budgetStatus } from '../../../analytics/budget/status.ts';
import { loggedTasks } from '../../../analytics/budget/task-log.ts';
import { counted } from '../../../analytics/savings/figures.ts';
import { wholeFigure } from '../../../analytics/usage/figures.ts';
import { GROUPS, ReportCommand } from '../../command.ts';
import { table } from '../../table.ts';
import { tokensArgument } from '../../tokens-argument.ts';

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
  static override paths = [['plan']];
  static override usage = Command.Usage({
    category: GROUPS.budget,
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
    const runtime = this.openRuntime();
    const wanted = this.tasks === undefined ? undefined : parseTasks(this.tasks, '--tasks');
    const budget =
      this.budget === undefined ? budgetStatus(runtime).remaining : tokensArgument('--budget', this.budget, 0);
    const plan = planTasks(budget, loggedTasks(runtime.home), wanted);
    const origin = this.budget === undefined ? ' The budget is the estimate from `spillway budget`.' : '';
    this.report(plan, () => describePlan(plan) + origin);
  }
}
