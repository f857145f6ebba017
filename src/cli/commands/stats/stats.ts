import { Command, Option } from 'clipanion';
import { GROUPINGS } from '../../../analytics/savings/tally.ts';
import { UserError } from '../../../core/user-error.ts';
import { choiceArgument } from '../../arguments.ts';
import { GROUPS } from '../../command.ts';
import { SavingsCommand } from '../../savings-command.ts';

export class StatsCommand extends SavingsCommand {
  static override paths = [['stats']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Show what Spillway saved, net of its costs',
    details:
      'The baseline is what the host would have sent. Added context and fetch-backs are subtracted, so the saving can be negative.',
    examples: [
      ['In one line', '$0 stats'],
      ['This week, by rule', '$0 stats --since 7d --by rule'],
    ],
  });

  since = Option.String('--since', { description: 'Only since an age (12h) or a date.' });
  by = Option.String('--by', { description: `Group by ${GROUPINGS.join(', ')}.` });
  byOp = Option.Boolean('--by-op', false, { description: 'The same as --by op.' });

  async execute(): Promise<void> {
    const by = this.by === undefined ? undefined : choiceArgument('--by', this.by, GROUPINGS);
    if (this.byOp && by && by !== 'op') throw new UserError(`Give either --by-op or --by ${by}, not both.`);
    await this.reportSavings(this.since, this.byOp ? 'op' : by);
  }
}
