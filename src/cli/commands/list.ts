import { Command, Option } from 'clipanion';
import { DateTime } from 'luxon';
import { listArtifacts } from '../../artifacts/list.ts';
import { clipped } from '../../core/lines.ts';
import { timeArgument, wholeArgument } from '../arguments.ts';
import { GROUPS, ReportCommand } from '../command.ts';
import { table } from '../table.ts';

const DEFAULT_TABLE_ROWS = 20;

export class ListCommand extends ReportCommand {
  static override paths = [['list']];
  static override usage = Command.Usage({
    category: GROUPS.output,
    description: 'List stored outputs, newest first',
    examples: [['The last hour’s', '$0 list --since 1h']],
  });

  session = Option.String('--session', { description: 'Only this session.' });
  since = Option.String('--since', { description: 'Only since an age (12h) or a date.' });
  limit = Option.String('--limit', { description: `At most this many (${DEFAULT_TABLE_ROWS}; all with --json).` });

  async execute(): Promise<void> {
    const { home, now } = this.openRuntime();
    const defaultLimit = this.json ? undefined : DEFAULT_TABLE_ROWS;
    const artifacts = listArtifacts(home, {
      session: this.session,
      since: this.since === undefined ? undefined : timeArgument('--since', this.since, now()),
      limit: this.limit === undefined ? defaultLimit : wholeArgument('--limit', this.limit, 1),
    });
    this.report(artifacts, () => {
      if (artifacts.length === 0) return 'Nothing is stored here yet. Try: spillway run -- ls -lR /usr/share';
      const rows = artifacts.map(({ id, at, exitCode, lineCount, subject }) => {
        const when = DateTime.fromMillis(at).toFormat('yyyy-MM-dd HH:mm');
        return [id, when, exitCode ?? '-', lineCount, clipped(subject, 70)];
      });
      return table(['id', 'when', 'exit', 'lines', 'source'], rows);
    });
  }
}
