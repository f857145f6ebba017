import { Option } from 'clipanion';
import { labelOf } from '../analytics/usage/label.ts';
import {
  sumOfTotals,
  type TokenTotals,
  type Totals,
  type TotalsByModel,
  totalsByModel,
} from '../analytics/usage/totals.ts';
import { dollars, wholeFigure } from '../core/figures.ts';
import { total } from '../core/lists.ts';
import { table } from './table.ts';
import { type Usage, UsageCommand } from './usage-command.ts';

type Row = Totals & Partial<Pick<TotalsByModel, 'modelBreakdowns'>> & { savedUsd?: number };
/** How each row is labelled, under the heading of each column of labels. */
type Labels<Named> = Record<string, (row: Named) => string>;

/** The output here includes reasoning for every host, so that the rows of a table add up. */
function figures(tokens: TokenTotals, cost: number, isPartial: unknown): string[] {
  const { inputTokens, outputTokens, cacheCreationTokens, cacheReadTokens, reasoningTokens = 0 } = tokens;
  const counts = [inputTokens, outputTokens + reasoningTokens, cacheCreationTokens, cacheReadTokens];
  return [...counts.map(wholeFigure), `${isPartial ? '~' : ''}${dollars(cost)}`];
}

/** A usage report whose rows each have labels, tokens and a cost. */
export abstract class UsageTableCommand extends UsageCommand {
  breakdown = Option.Boolean('-b,--breakdown', false, { description: 'Add a line for each model.' });
  protected maxRows = 100;

  /** The last of the rows, above the totals of them all. */
  protected usageTable<Named extends Row>(rows: readonly Named[], labels: Labels<Named>, totals: Row): string {
    const head = Object.keys(labels);
    const alone = (label: string): string[] => head.map((_name, at) => (at === 0 ? label : ''));
    const lines = (names: string[], row: Row): string[][] => [
      [
        ...names,
        ...figures(row, row.totalCost, row.unpricedModels),
        ...(row.savedUsd === undefined ? [] : [dollars(row.savedUsd)]),
      ],
      ...(this.breakdown ? (row.modelBreakdowns ?? []) : []).map((model) => [
        ...alone(`  ${labelOf(model.modelName.replace(/^claude-|-\d{8}$/g, ''), 24)}`),
        ...figures(model, model.cost, row.unpricedModels?.includes(model.modelName)),
      ]),
    ];
    const namesOf = (row: Named): string[] => Object.values(labels).map((label) => label(row));
    const cells = rows.slice(-this.maxRows).flatMap((row) => lines(namesOf(row), row));
    const saved = totals.savedUsd === undefined ? [] : ['saved (est.)'];
    const text = table(
      [...head, 'input', 'output', 'cache write', 'cache read', 'cost', ...saved],
      [...cells, ...lines(alone('total'), totals)],
    );
    if (rows.length <= this.maxRows) return text;
    return `${text}\n\nThe total includes ${rows.length - this.maxRows} more rows; see them with --json or a shorter period.`;
  }

  /** `list` names the rows in JSON. */
  protected reportRows<Named extends Row>(usage: Usage, list: string, rows: Named[], labels: Labels<Named>): void {
    const savedUsd = rows[0]?.savedUsd === undefined ? undefined : total(rows, (row) => row.savedUsd ?? 0);
    const totals = { ...sumOfTotals(rows), savedUsd };
    this.reportUsage(usage, { [list]: rows, totals }, () =>
      this.usageTable(rows, labels, { ...totals, ...(this.breakdown && totalsByModel(usage.requests, usage.prices)) }),
    );
  }
}
