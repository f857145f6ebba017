import { Command } from 'clipanion';
import { describeBudget } from '../../../analytics/budget/describe.ts';
import { budgetStatus } from '../../../analytics/budget/status.ts';
import { GROUPS, ReportCommand } from '../../command.ts';

export class BudgetCommand extends ReportCommand {
  static override paths = [['budget']];
  static override usage = Command.Usage({
    category: GROUPS.budget,
    description: 'Show what is left of the five-hour usage window',
    details: `
      Claude Code’s own percentage and reset time are used when \`spillway statusline\` has seen them. Otherwise the
      window is guessed from the transcripts, and says so.
    `,
    examples: [['For an agent to read before a task', '$0 budget --json']],
  });

  async execute(): Promise<void> {
    const status = budgetStatus(this.openRuntime());
    this.report(status, () => describeBudget(status));
  }
}
