import { dollars, percentOf, wholeFigure } from '../../../core/figures.ts';
import { total } from '../../../core/lists.ts';
import { CAUSE_NAMES } from './causes.ts';
import type { Explanation } from './explain.ts';
import { MISS_REASONS } from './request-charge.ts';

/** A table for the terminal or the report page: a column of labels, then columns of figures. */
interface FigureTable {
  head: string[];
  rows: string[][];
}

export const HOW_TRACED =
  'A result is charged for every request that carried it. The total is exact; its split is estimated from text sizes.';

export function explanationTables(explanation: Explanation): Record<Exclude<keyof Explanation, 'daily'>, FigureTable> {
  const { causes, tools, commands, costliestCalls, cacheMisses } = explanation;
  const bill = total(causes, ({ cost }) => cost);
  const share = (cost: number): string[] => [dollars(cost), `${percentOf(cost, bill).toFixed(1)}%`];
  const tableOf = <Item extends { cost: number }>(
    [title, ...counts]: [string, ...(keyof Item & string)[]],
    items: readonly Item[],
    labelOf: (item: Item) => string,
  ): FigureTable => ({
    head: [title, ...counts, 'cost', 'of bill'],
    rows: items
      .filter(({ cost }) => cost > 0)
      .map((item) => [labelOf(item), ...counts.map((name) => wholeFigure(Number(item[name]))), ...share(item.cost)]),
  });
  return {
    causes: tableOf(['cause'], causes, ({ cause }) => CAUSE_NAMES[cause]),
    tools: tableOf(['results of tool', 'calls', 'tokens'], tools, ({ name }) => name),
    commands: tableOf(['results of command', 'calls', 'tokens'], commands, ({ name }) => name),
    costliestCalls: tableOf(['single result', 'tokens'], costliestCalls, ({ tool, subject }) => `${tool} ${subject}`),
    cacheMisses: tableOf(['cache miss', 'requests', 'tokens'], cacheMisses, ({ reason }) => MISS_REASONS[reason]),
  };
}
