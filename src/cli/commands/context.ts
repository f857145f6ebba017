import { Command, Option } from 'clipanion';
import { buildContext } from '../../memory/build-context.ts';
import { wholeArgument } from '../arguments.ts';
import { GROUPS } from '../command.ts';
import { NamespaceCommand } from '../namespace-command.ts';

export class ContextCommand extends NamespaceCommand {
  static override paths = [['context']];
  static override usage = Command.Usage({
    category: GROUPS.memory,
    description: 'Print what is saved about a subject, within a budget',
    details: 'Ranks memories, skills and summaries by keywords, recency and priority.',
    examples: [
      ['What a prompt about it would bring', '$0 context payment integration'],
      ['For another program', '$0 context payment --budget 500 --no-summaries --json'],
    ],
  });

  query = Option.Rest({ name: 'QUERY', required: 1 });
  budget = Option.String('--budget', { description: 'The most tokens, frame included (4000).' });
  noMemories = Option.Boolean('--no-memories', { description: 'Leave out memories.' });
  noSkills = Option.Boolean('--no-skills', { description: 'Leave out skills.' });
  noSummaries = Option.Boolean('--no-summaries', { description: 'Leave out summaries.' });

  async execute(): Promise<void> {
    const bundle = buildContext(this.openScoped(), this.query.join(' '), {
      budget: this.budget === undefined ? undefined : wholeArgument('--budget', this.budget, 1),
      memories: this.noMemories === undefined ? undefined : false,
      skills: this.noSkills === undefined ? undefined : false,
      summaries: this.noSummaries === undefined ? undefined : false,
    });
    const { renderedText, leftOut, budget } = bundle;
    if (this.json || renderedText) this.report(bundle, () => renderedText);
    if (this.json) return;
    // Standard output is only ever the bundle, so that it can be piped into a prompt.
    if (leftOut.length > 0)
      this.context.stderr.write(`${leftOut.length} more did not fit in ${budget} tokens. Raise --budget.\n`);
    else if (!renderedText) this.context.stderr.write('Nothing saved is about that. See `spillway memory list`.\n');
  }
}
