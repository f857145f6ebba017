import { Command, Option } from 'clipanion';
import { DateTime } from 'luxon';
import { wholeArgument } from '../../arguments.ts';
import { GROUPS } from '../../command.ts';
import { SavingsCommand } from '../../savings-command.ts';

export class StatsReportCommand extends SavingsCommand {
  static override paths = [['stats', 'report']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Show the savings of the last 14 days, day by day',
    examples: [['A month', '$0 stats report --days 30']],
  });

  days = Option.String('--days', '14', { description: 'How many days, today included (14).' });

  async execute(): Promise<void> {
    const firstDay = DateTime.now().minus({ days: wholeArgument('--days', this.days, 1, 3660) - 1 });
    await this.reportSavings(firstDay.toISODate(), 'day');
  }
}
