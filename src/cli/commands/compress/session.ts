import { Command, Option } from 'clipanion';
import { describeSummary } from '../../../compression/summaries/describe-summary.ts';
import { readSession } from '../../../compression/summaries/find-sessions.ts';
import { writeSummary } from '../../../compression/summaries/summaries.ts';
import { draftSession, finishSummary } from '../../../compression/summaries/summarise.ts';
import { RATIO_RANGE } from '../../../config/settings/compression.ts';
import { numberArgument, wholeArgument } from '../../arguments.ts';
import { GROUPS } from '../../command.ts';
import { NamespaceCommand } from '../../namespace-command.ts';

export class CompressSessionCommand extends NamespaceCommand {
  static override paths = [['compress', 'session']];
  static override usage = Command.Usage({
    category: GROUPS.sessions,
    description: 'Summarise a session, for later sessions to draw on',
    details:
      'Takes an id from `spillway session list`, a unique start of one, or the path of a Claude Code transcript.',
    examples: [['To a twentieth of its size', '$0 compress session 3f2a --ratio 0.05']],
  });

  id = Option.String();
  ratio = Option.String('--ratio', { description: 'The most the summary takes, as a share of the session.' });
  keep = Option.String('--keep', { description: 'Keep this many of the latest messages whole, room allowing.' });

  async execute(): Promise<void> {
    const runtime = this.openScoped();
    const ratio = this.ratio === undefined ? undefined : numberArgument('--ratio', this.ratio, ...RATIO_RANGE);
    const keep = this.keep === undefined ? undefined : wholeArgument('--keep', this.keep, 0);
    const draft = draftSession(runtime.settings, readSession(runtime, this.id), { ratio, keep });
    const summary = finishSummary(runtime, draft);
    writeSummary(runtime, summary);
    this.report(summary, () => describeSummary(summary));
  }
}
