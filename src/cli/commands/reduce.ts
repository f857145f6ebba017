import { Command, Option } from 'clipanion';
import { MAX_OUTPUT_BYTES } from '../../core/limits.ts';
import { wholeArgument } from '../arguments.ts';
import { GROUPS, SpillwayCommand } from '../command.ts';
import { explanationOf } from '../explain.ts';
import { spillOutsideHost } from '../outside-host.ts';
import { readStdin } from '../stdin.ts';

export class ReduceCommand extends SpillwayCommand {
  static override paths = [['reduce']];
  static override usage = Command.Usage({
    category: GROUPS.try,
    description: 'Print what a model would be shown of the output on stdin',
    examples: [
      ['A saved test log', '$0 reduce --command "npm test" --exit-code 1 < test.log'],
      ['Why those lines', '$0 reduce --explain < test.log'],
    ],
  });

  command = Option.String('--command', '', { description: 'The command that printed it; a hint only.' });
  exitCode = Option.String('--exit-code', { description: 'Its exit status.' });

  explain = Option.Boolean('--explain', false, { description: 'Also say, on stderr, why each line was kept.' });

  async execute(): Promise<void> {
    const runtime = this.openRuntime();
    const exitCode = this.exitCode === undefined ? undefined : wholeArgument('--exit-code', this.exitCode, 0);
    const text = await readStdin(this.context.stdin, MAX_OUTPUT_BYTES);
    const result = { tool: 'shell', toolName: 'reduce', subject: this.command, text, exitCode } as const;
    const shortened = spillOutsideHost(result, runtime, (warning) => this.context.stderr.write(warning));
    this.context.stdout.write(shortened ? `${shortened.shown}\n` : text);
    if (this.explain) this.context.stderr.write(`${explanationOf(result, runtime, shortened !== undefined)}\n`);
  }
}
