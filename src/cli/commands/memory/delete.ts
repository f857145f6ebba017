import { Command, Option } from 'clipanion';
import { deleteMemory, noSuchMemory } from '../../../memory/memories.ts';
import { GROUPS } from '../../command.ts';
import { MemoryCommand } from '../../memory-command.ts';

export class MemoryDeleteCommand extends MemoryCommand {
  static override paths = [['memory', 'delete']];
  static override usage = Command.Usage({
    category: GROUPS.memory,
    description: 'Delete a memory',
    examples: [['One of this project’s', '$0 memory delete api-base']],
  });

  key = Option.String({ name: 'KEY' });

  async execute(): Promise<void> {
    const runtime = this.openScoped();
    if (!deleteMemory(runtime, this.key, this.scope)) throw noSuchMemory(runtime, this.key);
    this.report({ deleted: this.key }, () => `Deleted memory ${this.key}.`);
  }
}
