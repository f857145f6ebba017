import { Command, Option } from 'clipanion';
import { prune } from '../../artifacts/prune.ts';
import { GROUPS, ReportCommand } from '../command.ts';

const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

export class PruneCommand extends ReportCommand {
  static override paths = [['prune']];
  static override usage = Command.Usage({
    category: GROUPS.output,
    description: 'Remove old artifacts now',
    details:
      'Applies `maxArtifactAgeDays`, `maxStoredArtifacts` and `maxStoreMegabytes`, as the start of a session does by itself. A live session’s artifacts always stay.',
    examples: [['See what a one-day limit would remove', 'SPILLWAY_MAX_ARTIFACT_AGE_DAYS=1 $0 prune --dry-run']],
  });

  dryRun = Option.Boolean('--dry-run', false, { description: 'Only say what would go.' });

  async execute(): Promise<void> {
    const result = prune(this.openRuntime(), this.dryRun);
    const { removed, removedBytes, kept, keptBytes, live } = result;
    this.report(
      result,
      () =>
        `${this.dryRun ? 'Would remove' : 'Removed'} ${removed} (${megabytes(removedBytes)}). ` +
        `Kept ${kept} (${megabytes(keptBytes)}), ${live} of them in live sessions.`,
    );
  }
}
