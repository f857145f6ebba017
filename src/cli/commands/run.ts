import { createReadStream, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Command, Option } from 'clipanion';
import { shellQuoted } from '../../core/shell-quote.ts';
import { UserError } from '../../core/user-error.ts';
import { readOutputFile } from '../../store/output-file.ts';
import { GROUPS, SpillwayCommand } from '../command.ts';
import { spillOutsideHost } from '../outside-host.ts';

export class RunCommand extends SpillwayCommand {
  static override paths = [['run']];
  static override usage = Command.Usage({
    category: GROUPS.try,
    description: 'Run a command and print the preview that a model would get',
    details:
      'The output is shown when the command ends, and the exit status is the command’s. One quoted word is run as a shell line.',
    examples: [
      ['A program and its arguments', '$0 run -- npm test'],
      ['A shell line', '$0 run -- "make 2>&1 | sort"'],
    ],
  });

  command = Option.Proxy({ name: 'command' });

  async execute(): Promise<number> {
    const argv = this.command[0] === '--' ? this.command.slice(1) : this.command;
    if (!argv[0]) throw new UserError('Name a command to run, as in: spillway run -- npm test');
    if (this.command[0] === '--help' || this.command[0] === '-h') {
      this.print(this.cli.usage(this, { detailed: true }));
      return 0;
    }
    const runtime = this.openRuntime();
    const { capture } = await import('../capture.ts');
    const { file, status, startFailure } = await capture(argv, this.context.cwd);
    const { stdout, stderr } = this.context;
    try {
      if (startFailure) stderr.write(`${startFailure}\n`);
      const { text, partial } = readOutputFile(file);
      const subject = argv.length === 1 ? argv[0] : argv.map(shellQuoted).join(' ');
      const result = { tool: 'shell', toolName: 'run', subject, text, partial, exitCode: status } as const;
      const shortened = spillOutsideHost(result, runtime, (warning) => stderr.write(warning));
      if (shortened) this.print(shortened.shown);
      else await pipeline(createReadStream(file), stdout, { end: false });
    } finally {
      rmSync(dirname(file), { recursive: true, force: true });
    }
    return status;
  }
}
