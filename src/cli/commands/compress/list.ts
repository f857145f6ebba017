import { Command } from 'clipanion';
import { listSummaries, MAX_STORED_SUMMARIES } from '../../../compression/summaries/summaries.ts';
import { dayOf } from '../../../core/time.ts';
import { GROUPS } from '../../command.ts';
import { NamespaceCommand } from '../../namespace-command.ts';
import { table } from '../../table.ts';

export class CompressListCommand extends NamespaceCommand {
  static override paths = [['compress', 'list']];
  static override usage = Command.Usage({
    category: GROUPS.sessions,
    description: 'List stored summaries, newest first',
    examples: [['With their text', '$0 compress list --json']],
  });

  async execute(): Promise<void> {
    const summaries = listSummaries(this.openScoped(), MAX_STORED_SUMMARIES);
    this.report(summaries, () => {
      if (summaries.length === 0)
        return 'No summaries yet. Long sessions get one when they end, or try: spillway compress project';
      const rows = summaries.map((one) => [one.id, dayOf(one.at), one.originalTokens, one.tokens, one.title]);
      return table(['id', 'made', '~source', '~tokens', 'title'], rows);
    });
  }
}
