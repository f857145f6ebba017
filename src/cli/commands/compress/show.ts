import { Command, Option } from 'clipanion';
import { findSummary } from '../../../compression/summaries/find-summary.ts';
import { GROUPS } from '../../command.ts';
import { NamespaceCommand } from '../../namespace-command.ts';

export class CompressShowCommand extends NamespaceCommand {
  static override paths = [['compress', 'show']];
  static override usage = Command.Usage({
    category: GROUPS.sessions,
    description: 'Print a stored summary',
    examples: [['By the start of its id', '$0 compress show 3f2a']],
  });

  id = Option.String();

  async execute(): Promise<void> {
    const summary = findSummary(this.openScoped(), this.id);
    this.report(summary, () => summary.text);
  }
}
