import { Command, Option } from 'clipanion';
import { describeEstimate } from '../../../analytics/budget/describe.ts';
import { estimateTask } from '../../../analytics/budget/estimate.ts';
import { KINDS_HELP } from '../../../analytics/budget/task-kinds.ts';
import { loggedTasks, logTask } from '../../../analytics/budget/task-log.ts';
import { counted } from '../../../analytics/savings/figures.ts';
import { UserError } from '../../../core/user-error.ts';
import { GROUPS } from '../../command.ts';
import { TaskCommand } from '../../task-command.ts';
import { tokensArgument } from '../../tokens-argument.ts';

export class LogCommand extends TaskCommand {
  static override paths = [['log']];
  static override usage = Command.Usage({
    category: GROUPS.budget,
    description: 'Record what a finished task took, to improve estimates',
    details: `The kinds: ${KINDS_HELP}.`,
    examples: [['A bug fix that took 22,400 tokens', '$0 log -c code -s bug_fix -t 22400']],
  });

  tokens = Option.String('-t,--tokens', { description: 'The input and output tokens it took.' });

  async execute(): Promise<void> {
    const kind = this.taskKind();
    if (this.tokens === undefined) throw new UserError('Give the tokens that the task took, as in: -t 22400');
    const tokens = tokensArgument('--tokens', this.tokens, 1);
    const runtime = this.openRuntime();
    logTask(runtime, kind, tokens);
    const estimate = estimateTask(kind, loggedTasks(runtime.home));
    this.report({ tokens, ...estimate }, () => `Logged ${counted(tokens, 'token')}.\n${describeEstimate(estimate)}`);
  }
}
