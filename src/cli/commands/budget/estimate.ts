import { Command } from 'clipanion';
import { describeEstimate } from '../../../analytics/budget/describe.ts';
import { estimateTask } from '../../../analytics/budget/estimate.ts';
import { KINDS_HELP } from '../../../analytics/budget/task-kinds.ts';
import { loggedTasks } from '../../../analytics/budget/task-log.ts';
import { GROUPS } from '../../command.ts';
import { TaskCommand } from '../../task-command.ts';

export class EstimateCommand extends TaskCommand {
  static override paths = [['estimate']];
  static override usage = Command.Usage({
    category: GROUPS.budget,
    description: 'Estimate the tokens a kind of task takes',
    details: `The kinds: ${KINDS_HELP}.`,
    examples: [['A bug fix', '$0 estimate -c code -s bug_fix']],
  });

  async execute(): Promise<void> {
    const estimate = estimateTask(this.taskKind(), loggedTasks(this.openRuntime().home));
    this.report(estimate, () => describeEstimate(estimate));
  }
}
