import { Command, Option } from 'clipanion';
import { describeSaved, saveCheckpoint } from '../../../compression/checkpoint/save.ts';
import { situationOf } from '../../../compression/checkpoint/situation.ts';
import { MAX_CHECKPOINT_BYTES } from '../../../compression/checkpoint/store.ts';
import { BUDGET_RANGE } from '../../../config/settings/checkpoints.ts';
import { SessionCheckpointCommand } from '../../checkpoint-command.ts';
import { GROUPS } from '../../command.ts';
import { readStdin } from '../../stdin.ts';
import { tokensArgument } from '../../tokens-argument.ts';

export class CheckpointSaveCommand extends SessionCheckpointCommand {
  static override paths = [['checkpoint', 'save']];
  static override usage = Command.Usage({
    category: GROUPS.hosts,
    description: 'Check the checkpoint on standard input, and store it',
    examples: [['As /spillway:save does', '$0 checkpoint save --session ID --budget 40k < checkpoint.md']],
  });

  budget = Option.String('--budget', { description: 'The most tokens that a rehydrate from it reads.' });

  async execute(): Promise<void> {
    const budget = this.budget && tokensArgument('--budget', this.budget, BUDGET_RANGE[0]);
    const runtime = this.openRuntime(budget ? { 'checkpoints.budget': budget } : {});
    const origin = this.originIn(runtime);
    const markdown = await readStdin(this.context.stdin, MAX_CHECKPOINT_BYTES);
    this.print(describeSaved(saveCheckpoint(situationOf(runtime, origin), markdown)));
    this.print(
      runtime.env.SPILLWAY_MOD
        ? 'After /spillway:save, the compaction starts when this turn ends.'
        : 'Ask the user to send /compact.',
    );
  }
}
