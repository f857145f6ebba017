import { Command, Option } from 'clipanion';
import { findCheckpoint } from '../../../compression/checkpoint/store.ts';
import { GROUPS, ReportCommand } from '../../command.ts';

export class CheckpointShowCommand extends ReportCommand {
  static override paths = [['checkpoint', 'show']];
  static override usage = Command.Usage({
    category: GROUPS.sessions,
    description: 'Print a checkpoint',
    examples: [
      ["This project's newest", '$0 checkpoint show'],
      ['By the start of its id', '$0 checkpoint show 20260301T09'],
    ],
  });

  id = Option.String({ required: false });

  async execute(): Promise<void> {
    const checkpoint = findCheckpoint(this.openRuntime(), this.id);
    this.report(checkpoint, () => checkpoint.text);
  }
}
