import { Command, Option } from 'clipanion';
import { obligationsOf } from '../../../compression/checkpoint/guard.ts';
import { checkpointPaths, readCheckpoint } from '../../../compression/checkpoint/store.ts';
import { clipped } from '../../../core/lines.ts';
import { messageOf } from '../../../core/user-error.ts';
import { GROUPS, ReportCommand } from '../../command.ts';
import { table } from '../../table.ts';

export class CheckpointListCommand extends ReportCommand {
  static override paths = [['checkpoint', 'list']];
  static override usage = Command.Usage({
    category: GROUPS.sessions,
    description: "List this project's checkpoints, newest first",
    examples: [['With the archived ones', '$0 checkpoint list --all']],
  });

  all = Option.Boolean('--all', false, { description: 'Also those older than the latest ten.' });

  async execute(): Promise<void> {
    const checkpoints = checkpointPaths(this.openRuntime(), this.all).flatMap((path) => {
      try {
        const { id, header, sections } = readCheckpoint(path);
        const { time = '', session = '', writer = '', next = '' } = header;
        return { id, path, time, session, writer, rules: obligationsOf(sections).rules.length, next };
      } catch (error) {
        this.context.stderr.write(`${messageOf(error)}\n`);
        return [];
      }
    });
    this.report(checkpoints, () => {
      if (checkpoints.length === 0)
        return 'No checkpoints yet. Each compaction writes one, and so does /spillway:save.';
      const rows = checkpoints.map((one) => [
        one.id,
        one.session.slice(0, 8),
        one.writer,
        one.rules,
        clipped(one.next, 50),
      ]);
      return table(['id', 'session', 'writer', 'rules', 'next action'], rows);
    });
  }
}
