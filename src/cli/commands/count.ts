import { resolve } from 'node:path';
import { Command, Option } from 'clipanion';
import { total } from '../../analytics/savings/figures.ts';
import { readUserText } from '../../config/user-file.ts';
import { UserError } from '../../core/user-error.ts';
import { tokenScale } from '../../cost/token-scale.ts';
import { choiceArgument } from '../arguments.ts';
import { GROUPS, ReportCommand } from '../command.ts';
import { readStdin } from '../stdin.ts';
import { table } from '../table.ts';

const MAX_INPUT_BYTES = 64_000_000;
const ENCODINGS = ['o200k_base', 'cl100k_base'] as const;

export class CountCommand extends ReportCommand {
  static override paths = [['count']];
  static override usage = Command.Usage({
    category: GROUPS.savings,
    description: 'Count the tokens in files or standard input',
    details: 'Counts are exact for OpenAI’s encodings. Claude’s tokenizer is not public, so --model gives an estimate.',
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
    if (!exact)
      this.context.stderr.write('Very long unbroken runs were counted in parts, so the count is close, not exact.\n');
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
    if (this.files.length === 0 && 'isTTY' in stdin && stdin.isTTY)
      throw new UserError('Name a file, or pipe text in: git diff | spillway count');
    const read = async (file: string): Promise<string> =>
      file === '-' ? readStdin(stdin, MAX_INPUT_BYTES) : readUserText(resolve(cwd, file), MAX_INPUT_BYTES);
    const names = this.files.length > 0 ? this.files : ['-'];
    return Promise.all(names.map(async (file) => ({ file, text: await read(file) })));
  }
}
