import { Option } from 'clipanion';
import { totalsOf } from '../../analytics/usage/totals.ts';
import { explanationTables, HOW_TRACED } from '../../analytics/usage/why/tables.ts';
import { wholeArgument } from '../arguments.ts';
import { usageOf } from '../command.ts';
import { table } from '../table.ts';
import { UsageCommand } from '../usage-command.ts';

const HOW_TO_SAVE =
  'To see which changes would cut these costs, by how much, and the command for each: spillway advise';
const LABEL_CHARS = { text: 64, json: 500 };

export class UsageWhyCommand extends UsageCommand {
  static override usage = usageOf('usage why', {
    description: 'Name the tools, commands and cache misses that cost the most',
    details: `
      Each request’s cost is shared among the things in its context, so a result is charged until the next compaction.
      The growth of the context is the host’s own count, and its split is estimated from sizes. A cache miss is 2,000
      or more tokens written again, priced over what reading them would have cost. The causes add up to the bill.
    `,
    examples: [['Where last week’s money went', '$0 usage why --since 7d']],
  });

  limit = Option.String('--limit', '8', { description: 'Rows in each list (8).' });

  async execute(): Promise<void> {
    const limit = wholeArgument('--limit', this.limit, 1, 500);
    const usage = await this.readUsage();
    const explanation = await this.explainUsage(usage, limit, LABEL_CHARS[this.json ? 'json' : 'text']);
    this.reportUsage(usage, { ...explanation, totals: totalsOf(usage.requests, usage.prices) }, () => {
      const tables = Object.values(explanationTables(explanation)).filter(({ rows }) => rows.length > 0);
      return [...tables.map(({ head, rows }) => table(head, rows)), HOW_TRACED, HOW_TO_SAVE].join('\n\n');
    });
  }
}
