import { costOf, type Prices } from '../prices.ts';
import type { Request } from './request-set.ts';

/** The field names here and in the reports are ccusage's, so that scripts written for it keep working. */
export interface TokenTotals {
  inputTokens: number;
  outputTokens: number;
  cacheCreationTokens: number;
  cacheReadTokens: number;
}

export interface Totals extends TokenTotals {
  totalTokens: number;
  /** Dollars at list prices. It leaves out `unpricedModels`. */
  totalCost: number;
  unpricedModels?: string[];
}

export interface TotalsByModel extends Totals {
  modelsUsed: string[];
  modelBreakdowns: (TokenTotals & { modelName: string; cost: number })[];
}

export function groupedBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function totalsOf(requests: readonly Request[], prices: Prices): Totals {
  const tokens: TokenTotals = { inputTokens: 0, outputTokens: 0, cacheCreationTokens: 0, cacheReadTokens: 0 };
  const unpriced = new Set<string>();
  let totalCost = 0;
  for (const request of requests) {
    tokens.inputTokens += request.input;
    tokens.outputTokens += request.output;
    tokens.cacheCreationTokens += request.cacheWrite5m + request.cacheWrite1h;
    tokens.cacheReadTokens += request.cacheRead;
    const cost = costOf(prices, request);
    if (cost === undefined) unpriced.add(request.model);
    else totalCost += cost;
  }
  const totalTokens = tokens.inputTokens + tokens.outputTokens + tokens.cacheCreationTokens + tokens.cacheReadTokens;
  return { ...tokens, totalTokens, totalCost, ...(unpriced.size > 0 && { unpricedModels: [...unpriced].sort() }) };
}

export function totalsByModel(requests: readonly Request[], prices: Prices): TotalsByModel {
  const modelBreakdowns = [...groupedBy(requests, ({ model }) => model)]
    .map(([modelName, ofModel]) => {
      const { totalCost, totalTokens: _total, unpricedModels: _unpriced, ...tokens } = totalsOf(ofModel, prices);
      return { modelName, ...tokens, cost: totalCost };
    })
    .sort((a, b) => b.cost - a.cost);
  const modelsUsed = modelBreakdowns.map(({ modelName }) => modelName);
  return { ...totalsOf(requests, prices), modelsUsed, modelBreakdowns };
}
