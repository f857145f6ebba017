import { resolve } from 'node:path';
import { Command, Option } from 'clipanion';
import { transcriptsIn } from '../../analytics/replay/transcripts-in.ts';
import { transcriptFiles, transcriptFolders } from '../../hosts/claude-code/transcript-files.ts';
import { choiceArgument } from '../arguments.ts';
import { GROUPS, ReportCommand } from '../command.ts';
import { withProgress } from '../progress.ts';
import { replayText } from '../replay-report.ts';

export class ReplayCommand extends ReportCommand {
  static override paths = [['replay']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Work out what your past sessions would have saved',
    details:
      'Runs the real pipeline over Claude Code’s transcripts, or those in DIR, with your settings. Stores nothing.',
    examples: [
      ['All your sessions', '$0 replay'],
      ['With sweeps and earlier summaries', '$0 replay --mode auto'],
      ['Try a setting on one project', 'SPILLWAY_MAX_INLINE_CHARS=6000 $0 replay ~/.claude/projects/-home-me-shop'],
    ],
  });

  folder = Option.String({ name: 'DIR', required: false });
  mode = Option.String('--mode', 'spill', {
    description: 'spill (the default), or auto to add the long-session policy.',
  });

  async execute(): Promise<void> {
    const mode = choiceArgument('--mode', this.mode, ['spill', 'auto']);
    const runtime = this.openRuntime();
    const named = this.folder === undefined ? undefined : resolve(runtime.cwd, this.folder);
    const paths = named ? transcriptsIn(named) : transcriptFiles(runtime.env);
    const { runReplay } = await import('../../analytics/replay/run.ts');
    const report = await withProgress(this.context.stderr, 'Replaying', (onProgress) =>
      runReplay(runtime, { paths, mode, onProgress }),
    );
    this.report(report, () => {
      if (report.requests > 0) return replayText(report, report.assumptions);
      const searched = named ?? transcriptFolders(runtime.env).join(' or ');
      return `No Claude Code session was found in ${searched}. Name the folder that holds them: spillway replay DIR`;
    });
  }
}
