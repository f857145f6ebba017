import { Command, Option } from 'clipanion';
import { UserError } from '../../../core/user-error.ts';
import { deleteMemory, listMemories } from '../../../memory/memories.ts';
import { GROUPS } from '../../command.ts';
import { counted, MemoryCommand } from '../../memory-command.ts';

export class MemoryCleanCommand extends MemoryCommand {
  static override paths = [['memory', 'clean']];
  static override usage = Command.Usage({
    category: GROUPS.memory,
    description: 'Delete the archived memories, or all of them',
    examples: [['Start afresh in this project', '$0 memory clean --all']],
  });

  all = Option.Boolean('--all', false, {
    description: 'Delete every memory of the namespace. Asks first on a terminal.',
  });
  yes = Option.Boolean('-y,--yes', false, { description: 'Do not ask.' });

  async execute(): Promise<void> {
    const runtime = this.openScoped();
    const keys = listMemories(runtime, { scope: this.scope })
      .filter(({ priority }) => this.all || priority === 'archive')
      .map(({ key }) => key);
    const amount = `${counted(keys.length, 'memory', 'memories')}${this.all ? '' : ' marked archive'}`;
    if (this.all && keys.length > 0 && !(await this.confirmed(`Delete ${amount} for good?`))) {
      throw new UserError('Nothing was deleted.');
    }
    for (const key of keys) deleteMemory(runtime, key, this.scope);
    this.report({ deleted: keys }, () => `Deleted ${amount}.`);
  }

  private async confirmed(question: string): Promise<boolean> {
    const { stdin, stderr } = this.context;
    if (this.yes || !('isTTY' in stdin && stdin.isTTY)) return true;
    const { createInterface } = await import('node:readline');
    stderr.write(`${question} [y/N] `);
    const answers = createInterface({ input: stdin });
    const { value = '' } = await answers[Symbol.asyncIterator]().next();
    answers.close();
    return /^y(?:es)?$/i.test(value.trim());
  }
}
