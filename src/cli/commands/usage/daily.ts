import { Command } from 'clipanion';
import { usageByDay } from '../../../analytics/usage/daily.ts';
import { sumOfTotals } from '../../../analytics/usage/totals.ts';
import { GROUPS } from '../../command.ts';
import { UsageCommand } from '../../usage-command.ts';
import { usageTable } from '../../usage-table.ts';

export class UsageDailyCommand extends UsageCommand {
  static override paths = [['usage', 'daily']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Show Claude Code’s tokens and cost by day',
    examples: [
      ['The last week', '$0 usage daily --since 7d'],
      ['In ccusage’s field names', '$0 usage daily --json --timezone UTC'],
    ],
  });

  async execute(): Promise<void> {
    const usage = await this.readUsage();
    const daily = usageByDay(usage.requests, usage.prices, this.timezone);
    const totals = sumOfTotals(daily);
    this.reportUsage(usage, { daily, totals }, () => usageTable(['date'], daily, (day) => [[day.date], day], totals));
  }
}
