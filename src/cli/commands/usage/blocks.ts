import { Command } from 'clipanion';
import { dollars } from '../../../analytics/savings/figures.ts';
import { blockOf } from '../../../analytics/usage/blocks.ts';
import { duration } from '../../../analytics/usage/figures.ts';
import { type Totals, totalsOf } from '../../../analytics/usage/totals.ts';
import { type UsageWindow, windowsOf } from '../../../analytics/usage/windows.ts';
import { GROUPS } from '../../command.ts';
import { UsageCommand } from '../../usage-command.ts';
import { usageTable } from '../../usage-table.ts';

export class UsageBlocksCommand extends UsageCommand {
  static override paths = [['usage', 'blocks']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Show tokens and cost by five-hour block',
    details: 'Blocks are guessed from the times of requests. One that the period touches is shown whole.',
    examples: [['The last two days’', '$0 usage blocks --since 2d']],
  });

  async execute(): Promise<void> {
    // Where a block starts depends on the blocks before it.
    const usage = await this.readUsage({ wholeHistory: true });
    const { prices, history, runtime, since, until } = usage;
    const windows = windowsOf(history.requests).filter(({ requests }) =>
      requests.some(({ at }) => at >= since && at <= until),
    );
    const blocks = windows.map((window) => blockOf(window, prices, runtime.now()));
    const rowOf = ({ start, requests }: UsageWindow): [string[], Totals] => [
      [this.localTime(new Date(start).toISOString())],
      totalsOf(requests, prices),
    ];
    const totals = totalsOf(
      windows.flatMap(({ requests }) => requests),
      prices,
    );
    this.reportUsage(usage, { blocks, totals }, () => {
      const text = usageTable(['guessed start'], windows, rowOf, totals);
      const pace = blocks.find(({ isActive }) => isActive)?.projection;
      if (!pace) return text;
      return `${text}\n\nThe open block has about ${duration(pace.remainingMinutes)} left, and at its pace will cost ${dollars(pace.totalCost)}.`;
    });
  }
}
