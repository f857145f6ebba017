import { groupedBy, total } from '../../core/lists.ts';
import { isoTime } from '../../core/time.ts';
import { totalTokens } from '../../core/usage.ts';
import { costOf, type Prices } from '../../cost/prices.ts';
import { lastActiveAt, type Request } from './request.ts';

/** The field names here and in the reports are ccusage's, so that scripts written for it keep working. */
export interface TokenTotals {
  inputTokens: number;
  outputTokens: number;
  cacheCreationTokens: number;
  cacheReadTokens: number;
  /** For the hosts that count reasoning apart from `outputTokens`. It is in `totalTokens` and the cost. */
  reasoningTokens?: number;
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

function noTotals(): Totals {
  return { inputTokens: 0, outputTokens: 0, cacheCreationTokens: 0, cacheReadTokens: 0, totalTokens: 0, totalCost: 0 };
}

export function sumOfTotals(parts: readonly Totals[]): Totals {
  const sum = noTotals();
  for (const name of Object.keys(sum) as Exclude<keyof Totals, 'unpricedModels' | 'reasoningTokens'>[]) {
    sum[name] = total(parts, (part) => part[name]);
  }
  const reasoning = total(parts, ({ reasoningTokens = 0 }) => reasoningTokens);
  if (reasoning > 0) sum.reasoningTokens = reasoning;
  const unpriced = new Set(parts.flatMap((part) => part.unpricedModels ?? []));
  return unpriced.size > 0 ? { ...sum, unpricedModels: [...unpriced].sort() } : sum;
}

/** Costliest first. */
function totalsOfEachModel(requests: readonly Request[], prices: Prices): [model: string, totals: Totals][] {
  const byModel = new Map<string, Totals>();
  for (const request of requests) {
    const totals = byModel.get(request.model) ?? noTotals();
    byModel.set(request.model, totals);
    totals.inputTokens += request.input;
    totals.outputTokens += request.output - (request.reasoning ?? 0);
    if (request.reasoning) totals.reasoningTokens = (totals.reasoningTokens ?? 0) + request.reasoning;
    totals.cacheCreationTokens += request.cacheWrite5m + request.cacheWrite1h;
    totals.cacheReadTokens += request.cacheRead;
    totals.totalTokens += totalTokens(request);
    const cost = costOf(prices, request);
    if (cost === undefined) totals.unpricedModels ??= [request.model];
    else totals.totalCost += cost;
  }
  return [...byModel].sort((a, b) => b[1].totalCost - a[1].totalCost);
}

export function totalsOf(requests: readonly Request[], prices: Prices): Totals {
  return sumOfTotals(totalsOfEachModel(requests, prices).map(([, totals]) => totals));
}

export function totalsByModel(requests: readonly Request[], prices: Prices): TotalsByModel {
  const models = totalsOfEachModel(requests, prices);
  return {
    ...sumOfTotals(models.map(([, totals]) => totals)),
    modelsUsed: models.map(([model]) => model),
    modelBreakdowns: models.map(([modelName, { totalTokens, totalCost, unpricedModels, ...tokens }]) => ({
      modelName,
      ...tokens,
      cost: totalCost,
    })),
  };
}

export type GroupUsage = TotalsByModel & { firstActivity: string; lastActivity: string };

/** Usage in groups of the requests that share a key. A group is named after its first request. */
export function usageByGroup<Names extends object>(
  requests: readonly Request[],
  prices: Prices,
  keyOf: (request: Request) => unknown,
  namesOf: (first: Request) => Names,
): (Names & GroupUsage)[] {
  return [...groupedBy(requests, keyOf).values()].map((group) => {
    const first = group[0] as Request;
    const [firstActivity, lastActivity] = [isoTime(first.at), isoTime(lastActiveAt(group))];
    return { ...namesOf(first), firstActivity, lastActivity, ...totalsByModel(group, prices) };
  });
}
