import { Command } from 'clipanion';
import { labelOf, pathLabel } from '../../../analytics/usage/label.ts';
import { type SessionUsage, usageBySession } from '../../../analytics/usage/sessions.ts';
import { sumOfTotals } from '../../../analytics/usage/totals.ts';
import { GROUPS } from '../../command.ts';
import { UsageCommand } from '../../usage-command.ts';
import { usageTable } from '../../usage-table.ts';

export class UsageSessionCommand extends UsageCommand {
  static override paths = [['usage', 'session']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Show tokens and cost by session, subagents included',
    examples: [['The last day’s', '$0 usage session --since 1d']],
  });

  async execute(): Promise<void> {
    const usage = await this.readUsage();
    const sessions = usageBySession(usage.requests, usage.prices);
    const labels = ({ lastActivity, sessionId, projectPath }: SessionUsage): string[] => [
      this.localTime(lastActivity),
      labelOf(sessionId.slice(0, 8), 8),
      pathLabel(projectPath, 28),
    ];
    const totals = sumOfTotals(sessions);
    this.reportUsage(usage, { sessions, totals }, () =>
      usageTable(['last active', 'session', 'project'], sessions, (session) => [labels(session), session], totals),
    );
  }
}
