import { Command, Option } from 'clipanion';
import { findSummary } from '../../../compression/summaries/find-summary.ts';
import { deleteSummary } from '../../../compression/summaries/summaries.ts';
import { GROUPS } from '../../command.ts';
import { NamespaceCommand } from '../../namespace-command.ts';

export class CompressDeleteCommand extends NamespaceCommand {
  static override paths = [['compress', 'delete']];
  static override usage = Command.Usage({
    category: GROUPS.sessions,
    description: 'Delete a summary, leaving its session as it is',
    examples: [['One that is out of date', '$0 compress delete 3f2a']],
  });

  id = Option.String();

  async execute(): Promise<void> {
    const runtime = this.openScoped();
    const summary = findSummary(runtime, this.id);
    deleteSummary(runtime, summary);
    this.report({ deleted: summary.id }, () => `Deleted summary ${summary.id}.`);
  }
}
