import { writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Command, Option } from 'clipanion';
import { exportNamespace } from '../../../memory/export-namespace.ts';
import { makeFolder, OWNER_ONLY_FILE } from '../../../store/files.ts';
import { GROUPS } from '../../command.ts';
import { itemCounts, MemoryCommand } from '../../memory-command.ts';

export class MemoryExportCommand extends MemoryCommand {
  static override paths = [['memory', 'export']];
  static override usage = Command.Usage({
    category: GROUPS.memory,
    description: 'Write the memories, skills and summaries to a file',
    details: 'With no path, the export is printed.',
    examples: [['Back up this project’s', '$0 memory export backup.json']],
  });

  file = Option.String({ name: 'PATH', required: false });

  async execute(): Promise<void> {
    const exported = exportNamespace(this.openScoped(), this.scope);
    const text = `${JSON.stringify(exported, null, 2)}\n`;
    if (this.file === undefined || this.file === '-') return this.print(text);
    const path = resolve(this.context.cwd, this.file);
    makeFolder(dirname(path));
    writeFileSync(path, text, { mode: OWNER_ONLY_FILE });
    const { memories, skills, summaries } = exported;
    const counts = { memories: memories.length, skills: skills.length, summaries: summaries.length };
    this.report({ path, ...counts }, () => `Exported ${itemCounts(counts)} to ${path}.`);
  }
}
