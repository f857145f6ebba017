import { Command, Option } from 'clipanion';
import { describeSummary } from '../../../compression/summaries/describe-summary.ts';
import { writeSummary } from '../../../compression/summaries/summaries.ts';
import { finishSummary } from '../../../compression/summaries/summarise.ts';
import { draftProject } from '../../../compression/summaries/summarise-project.ts';
import { RATIO_RANGE } from '../../../config/settings/compression.ts';
import { numberArgument } from '../../arguments.ts';
import { GROUPS } from '../../command.ts';
import { NamespaceCommand } from '../../namespace-command.ts';

export class CompressProjectCommand extends NamespaceCommand {
  static override paths = [['compress', 'project']];
  static override usage = Command.Usage({
    category: GROUPS.sessions,
    description: 'Summarise this project’s latest sessions together',
    examples: [['After a week away', '$0 compress project']],
  });

  ratio = Option.String('--ratio', { description: 'The most the summary takes, as a share of the sessions.' });

  async execute(): Promise<void> {
    const runtime = this.openScoped();
    const ratio = this.ratio === undefined ? undefined : numberArgument('--ratio', this.ratio, ...RATIO_RANGE);
    const summary = finishSummary(runtime, draftProject(runtime, ratio));
    writeSummary(runtime, summary);
    this.report(summary, () => describeSummary(summary));
  }
}
