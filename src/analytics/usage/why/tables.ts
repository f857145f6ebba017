import { dollars, percentOf, wholeFigure } from '../../../core/figures.ts';
import { total } from '../../../core/lists.ts';
import { CAUSE_NAMES } from './causes.ts';
import type { Explanation, Spender } from './explain.ts';
import { MISS_REASONS } from './request-charge.ts';

/** A table for the terminal or the report page: a column of labels, then columns of figures. */
interface FigureTable {
  head: string[];
  rows: string[][];
}

export const HOW_TRACED =
  'A result is charged for every request that carried it. The total is exact; its split is estimated from text sizes.';

export function explanationTables(explanation: Explanation): Record<Exclude<keyof Explanation, 'daily'>, FigureTable> {
  const bill = total(explanation.causes, ({ cost }) => cost);
  const tableOf = (head: string[], rows: [label: string, cost: number, ...counts: number[]][]): FigureTable => ({
    head: [...head, 'cost', 'of bill'],
    rows: rows
      .filter(([, cost]) => cost > 0)
      .map(([label, cost, ...counts]) => [
        label,
        ...counts.map(wholeFigure),
        dollars(cost),
        `${percentOf(cost, bill).toFixed(1)}%`,
      ]),
  });
  const spenderTable = (title: string, spenders: Spender[]): FigureTable =>
    tableOf(
      [title, 'calls', 'tokens'],
      spenders.map(({ name, cost, calls, tokens }) => [name, cost, calls, tokens]),
    );
  return {
    causes: tableOf(
      ['cause'],
      explanation.causes.map(({ cause, cost }) => [CAUSE_NAMES[cause], cost]),
    ),
    tools: spenderTable('results of tool', explanation.tools),
    commands: spenderTable('results of command', explanation.commands),
    costliestCalls: tableOf(
      ['single result', 'tokens'],
      explanation.costliestCalls.map(({ tool, subject, cost, tokens }) => [`${tool} ${subject}`, cost, tokens]),
    ),
    cacheMisses: tableOf(
      ['cache miss', 'requests', 'tokens'],
      explanation.cacheMisses.map(({ reason, cost, requests, tokens }) => [
        MISS_REASONS[reason],
        cost,
        requests,
        tokens,
      ]),
    ),
  };
}
