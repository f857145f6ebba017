import { Command, Option } from 'clipanion';
import { searchArtifacts } from '../../artifacts/search.ts';
import { timeArgument, wholeArgument } from '../arguments.ts';
import { GROUPS, ReportCommand } from '../command.ts';

export class SearchCommand extends ReportCommand {
  static override paths = [['search']];
  static override usage = Command.Usage({
    category: GROUPS.output,
    description: 'Find lines in stored outputs',
    details: 'Prints the best lines as ID:LINE, with the lines around the first few, in 5,000 characters at most.',
    examples: [
      ['Ask a question', '$0 search which version of express is installed'],
      ['Look for a name in today’s commands', '$0 search ECONNREFUSED --tool Bash --since 1d'],
    ],
  });

  query = Option.Rest({ name: 'QUERY', required: 1 });
  session = Option.String('--session', { description: 'Only this session.' });
  tool = Option.String('--tool', { description: 'Only tools with this in their name, such as Bash or mcp.' });
  since = Option.String('--since', { description: 'Only since an age (12h) or a date.' });
  here = Option.Boolean('--here', false, { description: 'Only this project.' });
  limit = Option.String('--limit', { description: 'At most this many matching lines (12).' });
  all = Option.Boolean('--all', false, { description: 'Read every artifact, however long that takes.' });

  async execute(): Promise<void> {
    const runtime = this.openRuntime();
    const { text, ...result } = await searchArtifacts(runtime, this.query.join(' '), {
      session: this.session,
      tool: this.tool,
      since: this.since === undefined ? undefined : timeArgument('--since', this.since, runtime.now()),
      here: this.here,
      limit: this.limit === undefined ? undefined : wholeArgument('--limit', this.limit, 1),
      all: this.all,
    });
    this.report(result, () => text);
  }
}
