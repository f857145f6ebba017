import { Command, Option } from 'clipanion';
import { rehydrationPlan } from '../../../compression/checkpoint/rehydrate.ts';
import { BUDGET_RANGE } from '../../../config/settings/checkpoints.ts';
import { SessionCheckpointCommand } from '../../checkpoint-command.ts';
import { GROUPS } from '../../command.ts';
import { tokensArgument } from '../../tokens-argument.ts';

export class CheckpointRehydrateCommand extends SessionCheckpointCommand {
  static override paths = [['checkpoint', 'rehydrate']];
  static override usage = Command.Usage({
    category: GROUPS.hosts,
    description: 'Print a checkpoint, and what is left to read back',
    examples: [['As /spillway:rehydrate does', '$0 checkpoint rehydrate --session ID --budget 40k']],
  });

  id = Option.String({ required: false });
  budget = Option.String('--budget', { description: 'The most tokens to read.' });
  auto = Option.Boolean('--auto', false, { description: 'Have the agent ask the user nothing first.' });

  async execute(): Promise<void> {
    const runtime = this.openRuntime();
    const budget = this.budget === undefined ? undefined : tokensArgument('--budget', this.budget, BUDGET_RANGE[0]);
    this.print(rehydrationPlan(runtime, this.originIn(runtime), { wanted: this.id, budget, isUnasked: this.auto }));
  }
}
