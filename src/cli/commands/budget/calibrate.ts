import { Command, Option } from 'clipanion';
import { calibrate } from '../../../analytics/budget/calibration.ts';
import { describeBudget } from '../../../analytics/budget/describe.ts';
import { budgetStatus } from '../../../analytics/budget/status.ts';
import { UserError } from '../../../core/user-error.ts';
import { numberArgument } from '../../arguments.ts';
import { GROUPS, ReportCommand } from '../../command.ts';

export class CalibrateCommand extends ReportCommand {
  static override paths = [['calibrate']];
  static override usage = Command.Usage({
    category: GROUPS.budget,
    description: 'Work out your window’s limit from the percentage Claude shows',
    examples: [['When /usage shows 25% used', '$0 calibrate -p 25']],
  });

  percent = Option.String('-p,--percent', { description: 'How much of the current window is used, from 1 to 100.' });

  async execute(): Promise<void> {
    if (this.percent === undefined) throw new UserError('Give the percentage that /usage shows, as in: -p 25');
    const runtime = this.openRuntime();
    calibrate(runtime, numberArgument('--percent', this.percent.replace(/%$/, ''), 1, 100));
    const status = budgetStatus(runtime);
    this.report(status, () => describeBudget(status));
  }
}
