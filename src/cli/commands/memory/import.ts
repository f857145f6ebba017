import { resolve } from 'node:path';
import { Command, Option } from 'clipanion';
import { importNamespace } from '../../../memory/import-namespace.ts';
import { GROUPS } from '../../command.ts';
import { itemCounts, MemoryCommand } from '../../memory-command.ts';

export class MemoryImportCommand extends MemoryCommand {
  static override paths = [['memory', 'import']];
  static override usage = Command.Usage({
    category: GROUPS.memory,
    description: 'Read a Spillway or TokenSmith export',
    details: 'Imports all of the file or none of it. Importing twice is harmless.',
    examples: [['Restore a backup over what is here', '$0 memory import backup.json --overwrite']],
  });

  file = Option.String({ name: 'PATH' });
  overwrite = Option.Boolean('--overwrite', false, { description: 'Replace items that have the same key.' });

  async execute(): Promise<void> {
    const counts = importNamespace(this.openScoped(), resolve(this.context.cwd, this.file), this.scope, this.overwrite);
    const hint = this.overwrite ? '' : ' Add --overwrite to replace what is already here.';
    this.report(
      counts,
      () => `Imported ${itemCounts(counts)}.${counts.skipped > 0 ? ` Skipped ${counts.skipped}.${hint}` : ''}`,
    );
  }
}
