import { createReadStream, rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Option } from 'clipanion';
import { readUserText } from '../../config/user-file.ts';
import { MAX_OUTPUT_BYTES } from '../../core/limits.ts';
import { total } from '../../core/lists.ts';
import { shellQuoted } from '../../core/shell-quote.ts';
import { UserError } from '../../core/user-error.ts';
import { tokenScale } from '../../cost/token-scale.ts';
import { planRewrite } from '../../pipeline/rewrite/plan.ts';
import { readOutputFile } from '../../store/output-file.ts';
import { choiceArgument, wholeArgument } from '../arguments.ts';
import { ReportCommand, SpillwayCommand, usageOf } from '../command.ts';
import { explanationOf } from '../explain.ts';
import { spillOutsideHost } from '../outside-host.ts';
import { isTerminal, readStdin } from '../stdin.ts';
import { table } from '../table.ts';

export class RunCommand extends SpillwayCommand {
  static override usage = usageOf('run', {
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
    const { runtime } = this;
    const { capture } = await import('../capture.ts');
    const { file, status, startFailure } = await capture(argv, this.context.cwd);
    const { stdout, stderr } = this.context;
    try {
      if (startFailure) this.warn(startFailure);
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

export class ReduceCommand extends SpillwayCommand {
  static override usage = usageOf('reduce', {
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
    const exitCode = this.exitCode === undefined ? undefined : wholeArgument('--exit-code', this.exitCode, 0);
    const text = await readStdin(this.context.stdin, MAX_OUTPUT_BYTES);
    const result = { tool: 'shell', toolName: 'reduce', subject: this.command, text, exitCode } as const;
    const shortened = spillOutsideHost(result, this.runtime, (warning) => this.context.stderr.write(warning));
    this.context.stdout.write(shortened ? `${shortened.shown}\n` : text);
    if (this.explain) this.warn(explanationOf(result, this.runtime, shortened !== undefined));
  }
}

export class RewriteCommand extends ReportCommand {
  static override usage = usageOf('rewrite', {
    description: 'Show what would run in place of a command, and why',
    details: 'The command itself is not run. Quote it, or put it after `--`.',
    examples: [
      ['A read-only command', "$0 rewrite 'git log --stat'"],
      ['One that is left alone', '$0 rewrite -- find . -delete'],
    ],
  });

  hostAllows = Option.String('--host-allows', 'any', {
    description: 'The rewrites that the host permits: any or none.',
  });
  words = Option.Rest({ name: 'command', required: 1 });

  async execute(): Promise<void> {
    const host = { rewrite: choiceArgument('--host-allows', this.hostAllows, ['any', 'none']) };
    const original = (this.words.length > 1 ? this.words.map(shellQuoted) : this.words).join(' ');
    const { rewrite, reasons } = planRewrite(original, host, this.runtime);
    const command = rewrite?.command ?? original;
    const outcome = rewrite ? `Rewritten with ${rewrite.via === 'rtk' ? 'RTK' : 'the cap'}` : 'Left alone';
    this.report(
      { original, command, via: rewrite?.via ?? null, reasons },
      () => `${command}\n\n# ${outcome}: ${reasons.join('; ')}.`,
    );
  }
}

const MAX_INPUT_BYTES = 64_000_000;
const ENCODINGS = ['o200k_base', 'cl100k_base'] as const;

export class CountCommand extends ReportCommand {
  static override usage = usageOf('count', {
    description: 'Count the tokens in files or standard input',
    details: `
      Counts are exact for OpenAI’s encodings, unless a run of over 128 letters, marks or spaces had to be counted in
      parts. Claude’s tokenizer is not public, so --model gives an estimate. A file is UTF-8, of up to 64 MB.
    `,
    examples: [
      ['A command’s output', 'git diff | $0 count'],
      ['Files, as Claude would count them', '$0 count CLAUDE.md README.md --model claude-opus-4-7'],
    ],
  });

  files = Option.Rest({ name: 'FILE' });
  encoding = Option.String('--encoding', ENCODINGS[0], { description: 'o200k_base (the default) or cl100k_base.' });
  model = Option.String('--model', { description: 'Also estimate the count for this Claude model.' });

  async execute(): Promise<void> {
    const encoding = choiceArgument('--encoding', this.encoding, ENCODINGS);
    const scale = this.model === undefined ? undefined : this.scaleFor(this.model);
    const inputs = await this.readInputs();
    const count = (await import('../../analytics/token-count.ts')).tokenCounter(encoding);
    const files = inputs.map(({ file, text }) => ({ file, chars: text.length, ...count(text) }));
    const tokens = total(files, (file) => file.tokens);
    const exact = files.every((file) => file.exact);
    const estimate = scale && Math.round(tokens * scale);
    if (!exact) this.warn('Very long unbroken runs were counted in parts, so the count is close, not exact.');
    this.report({ encoding, tokens, exact, model: this.model, model_tokens: estimate, files }, () => {
      const rows = [...files.map((file) => [file.tokens, file.file]), [tokens, 'total']];
      const counts = files.length > 1 ? table(['tokens', 'file'], rows) : String(tokens);
      return estimate === undefined ? counts : `${counts}\nAbout ${estimate} for ${this.model}.`;
    });
  }

  private scaleFor(model: string): number {
    if (this.encoding !== 'o200k_base')
      throw new UserError('--model scales an o200k_base count. Leave out --encoding.');
    if (tokenScale(model) !== 1) return tokenScale(model);
    throw new UserError(`--model must name a Claude model, such as claude-opus-4-7, not "${model}".`);
  }

  private async readInputs(): Promise<{ file: string; text: string }[]> {
    const { stdin, cwd } = this.context;
    if (this.files.length === 0 && isTerminal(stdin))
      throw new UserError('Name a file, or pipe text in: git diff | spillway count');
    const read = async (file: string): Promise<string> =>
      file === '-' ? readStdin(stdin, MAX_INPUT_BYTES) : readUserText(resolve(cwd, file), MAX_INPUT_BYTES);
    const names = this.files.length > 0 ? this.files : ['-'];
    return Promise.all(names.map(async (file) => ({ file, text: await read(file) })));
  }
}
