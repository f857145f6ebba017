import { dollars } from '../analytics/savings/figures.ts';
import { wholeFigure } from '../analytics/usage/figures.ts';
import type { Totals } from '../analytics/usage/totals.ts';
import { table } from './table.ts';

const MAX_ROWS = 100;

function figuresOf(totals: Totals): string[] {
  const { inputTokens, outputTokens, cacheCreationTokens, cacheReadTokens, totalCost, unpricedModels } = totals;
  const cost = `${unpricedModels ? '~' : ''}${dollars(totalCost)}`;
  return [...[inputTokens, outputTokens, cacheCreationTokens, cacheReadTokens].map(wholeFigure), cost];
}

/** The latest of some periods or sessions, each with its labels and figures, above the totals of them all. */
export function usageTable<Item>(
  head: readonly string[],
  items: readonly Item[],
  rowOf: (item: Item) => [labels: string[], totals: Totals],
  totals: Totals,
): string {
  const rows = items.slice(-MAX_ROWS).map(rowOf);
  rows.push([head.map((_name, at) => (at === 0 ? 'total' : '')), totals]);
  const cells = rows.map(([labels, figures]) => [...labels, ...figuresOf(figures)]);
  const text = table([...head, 'input', 'output', 'cache write', 'cache read', 'cost'], cells);
  if (items.length <= MAX_ROWS) return text;
  return `${text}\n\nThe total includes ${items.length - MAX_ROWS} earlier rows; see them with --until or --json.`;
}
