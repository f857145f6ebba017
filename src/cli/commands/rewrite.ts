import { Command, Option } from 'clipanion';
import { shellQuoted } from '../../core/shell-quote.ts';
import { planRewrite } from '../../pipeline/rewrite/before-tool.ts';
import { choiceArgument } from '../arguments.ts';
import { GROUPS, ReportCommand } from '../command.ts';

export class RewriteCommand extends ReportCommand {
  static override paths = [['rewrite']];
  static override usage = Command.Usage({
    category: GROUPS.try,
    description: 'Show what would run in place of a command, and why',
    details: 'The command itself is not run. Quote it, or put it after `--`.',
    examples: [
      ['A read-only command', "$0 rewrite 'git log --stat'"],
      ['One that is left alone', '$0 rewrite -- find . -delete'],
    ],
  });

  hostAllows = Option.String('--host-allows', 'any', {
    description: 'The rewrites that the host permits: any, suffix or none.',
  });
  words = Option.Rest({ name: 'command', required: 1 });

  async execute(): Promise<void> {
    const freedom = choiceArgument('--host-allows', this.hostAllows, ['any', 'suffix', 'none']);
    const original = (this.words.length > 1 ? this.words.map(shellQuoted) : this.words).join(' ');
    const { rewrite, reasons } = planRewrite(original, freedom, this.openRuntime());
    const command = rewrite?.command ?? original;
    const outcome = rewrite ? `Rewritten with ${rewrite.via === 'rtk' ? 'RTK' : 'the cap'}` : 'Left alone';
    this.report(
      { original, command, via: rewrite?.via ?? null, reasons },
      () => `${command}\n\n# ${outcome}: ${reasons.join('; ')}.`,
    );
  }
}
