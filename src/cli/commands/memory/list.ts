import { Command, Option } from 'clipanion';
import { clipped } from '../../../core/lines.ts';
import { dayOf } from '../../../core/time.ts';
import { listMemories } from '../../../memory/memories.ts';
import { GROUPS } from '../../command.ts';
import { MemoryCommand, withTokens } from '../../memory-command.ts';
import { table } from '../../table.ts';

export class MemoryListCommand extends MemoryCommand {
  static override paths = [['memory', 'list']];
  static override usage = Command.Usage({
    category: GROUPS.memory,
    description: 'List this project’s memories and the user-wide ones',
    examples: [['Those about payments', '$0 memory list -q payment']],
  });

  query = Option.String('-q,--query', { description: 'Only those with these words in key, tags or content.' });

  async execute(): Promise<void> {
    const { query } = this;
    const memories = listMemories(this.openScoped(), { query, scope: this.user ? 'user' : undefined }).map(withTokens);
    this.report(memories, () => {
      if (memories.length === 0 && query) return `No memory has "${clipped(query, 60)}". Leave out -q to see them all.`;
      if (memories.length === 0)
        return 'No memories here yet. Try: spillway memory save tests "Run the tests with make check"';
      const rows = memories.map(({ key, priority, scope, tokens, tags, updatedAt }) => {
        return [key, priority, scope, tokens, clipped(tags.join(', '), 40), dayOf(updatedAt)];
      });
      return table(['key', 'priority', 'scope', 'tokens', 'tags', 'updated'], rows);
    });
  }
}
