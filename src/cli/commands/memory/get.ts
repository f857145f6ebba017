import { Command, Option } from 'clipanion';
import { getMemory, noSuchMemory } from '../../../memory/memories.ts';
import { GROUPS } from '../../command.ts';
import { MemoryCommand, withTokens } from '../../memory-command.ts';

export class MemoryGetCommand extends MemoryCommand {
  static override paths = [['memory', 'get']];
  static override usage = Command.Usage({
    category: GROUPS.memory,
    description: 'Print a memory',
    examples: [['With its tags and dates', '$0 memory get api-base --json']],
  });

  key = Option.String({ name: 'KEY' });

  async execute(): Promise<void> {
    const runtime = this.openScoped();
    const memory = getMemory(runtime, this.key, this.user ? 'user' : undefined);
    if (!memory) throw noSuchMemory(runtime, this.key);
    this.report(withTokens(memory), () => memory.content);
  }
}
