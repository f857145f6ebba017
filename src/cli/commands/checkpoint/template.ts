import { Command } from 'clipanion';
import { situationOf } from '../../../compression/checkpoint/situation.ts';
import { checkpointTemplate } from '../../../compression/checkpoint/template.ts';
import { SessionCheckpointCommand } from '../../checkpoint-command.ts';
import { GROUPS } from '../../command.ts';

export class CheckpointTemplateCommand extends SessionCheckpointCommand {
  static override paths = [['checkpoint', 'template']];
  static override usage = Command.Usage({
    category: GROUPS.hosts,
    description: "Print how to write a session's next checkpoint",
    examples: [['As /spillway:save does', '$0 checkpoint template --session ID']],
  });

  async execute(): Promise<void> {
    const runtime = this.openRuntime();
    this.print(checkpointTemplate(situationOf(runtime, this.originIn(runtime))));
  }
}
