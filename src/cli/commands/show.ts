import { Command, Option } from 'clipanion';
import { type ExcerptRequest, excerptOf, rawExcerptOf } from '../../artifacts/excerpt.ts';
import { findArtifact } from '../../artifacts/find.ts';
import { UserError } from '../../core/user-error.ts';
import { wholeArgument } from '../arguments.ts';
import { GROUPS, ReportCommand } from '../command.ts';

export class ShowCommand extends ReportCommand {
  static override paths = [['show']];
  static override usage = Command.Usage({
    category: GROUPS.output,
    description: 'Print a stored output, or a part of it',
    details: 'Prints about 20,000 characters at most, then the command for the rest. The start of an id is enough.',
    examples: [
      ['A range of lines', '$0 show k3v9x2ab --lines 40-80'],
      ['Matching lines, with two on each side', "$0 show k3v9 --grep 'FAIL|Error' -C 2"],
      ['All of it, exactly as stored', '$0 show k3v9x2ab --raw > build.log'],
    ],
  });

  id = Option.String({ name: 'ID' });
  lines = Option.String('--lines', { description: 'Only these lines: 40-80, 40- or 40.' });
  column = Option.String('--column', { description: 'Start at this character of the first line.' });
  grep = Option.String('--grep', { description: 'Only lines that match this regular expression.' });
  ignoreCase = Option.Boolean('-i,--ignore-case', false, { description: 'Match in any letter case.' });
  around = Option.String('-C,--context', { description: 'Lines to add on each side of a match.' });
  raw = Option.Boolean('--raw', false, { description: 'The stored text alone, with no frame and no bound.' });

  async execute(): Promise<void> {
    if (this.raw && this.json) throw new UserError('Give --raw or --json, not both.');
    const artifact = findArtifact(this.openRuntime().home, this.id);
    const request: ExcerptRequest = {
      lines: this.lines,
      column: wholeArgument('--column', this.column ?? '1', 1),
      grep: this.grep,
      ignoreCase: this.ignoreCase,
      context: wholeArgument('--context', this.around ?? '0', 0),
    };
    if (this.raw) {
      this.context.stdout.write(rawExcerptOf(artifact, request));
      return;
    }
    const { text, lines, next = null } = excerptOf(artifact, request);
    const { finalNewline: _finalNewline, lines: _lines, ...info } = artifact;
    this.report({ ...info, lines, next }, () => text);
  }
}
