import { Command, Option } from 'clipanion';
import { DateTime } from 'luxon';
import { recentEvents } from '../../../analytics/savings/recent.ts';
import { wholeArgument } from '../../arguments.ts';
import { GROUPS, ReportCommand } from '../../command.ts';
import { nothingRecorded } from '../../savings-report.ts';
import { table } from '../../table.ts';

export class StatsRecentCommand extends ReportCommand {
  static override paths = [['stats', 'recent']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'List the latest savings and costs, one by one',
    examples: [['The last fifty', '$0 stats recent --limit 50']],
  });

  limit = Option.String('--limit', '20', { description: 'At most this many (20).' });

  async execute(): Promise<void> {
    const { home, settings } = this.openRuntime();
    const events = recentEvents(home, wholeArgument('--limit', this.limit, 1));
    this.report(events, () => {
      if (events.length === 0) return nothingRecorded(settings, false);
      const rows = events.map((event) => [
        DateTime.fromMillis(event.at).toFormat('yyyy-MM-dd HH:mm'),
        event.op,
        event.rule ?? '-',
        event.artifact ?? '-',
        event.baseline_tokens,
        event.returned_tokens,
        event.saved_tokens,
      ]);
      return table(['when', 'op', 'rule', 'artifact', 'baseline', 'returned', 'saved'], rows);
    });
  }
}
