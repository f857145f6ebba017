import { groupedBy } from '../../core/lists.ts';
import type { Prices } from '../../cost/prices.ts';
import type { Request } from './request.ts';
import { type TotalsByModel, totalsByModel } from './totals.ts';

interface GroupUsage extends TotalsByModel {
  firstActivity: string;
  lastActivity: string;
}

/** Usage in groups of the requests that share a key. A group is named after its first request. */
export function usageByGroup<Names extends object>(
  requests: readonly Request[],
  prices: Prices,
  keyOf: (request: Request) => string,
  namesOf: (first: Request) => Names,
): (Names & GroupUsage)[] {
  return [...groupedBy(requests, keyOf).values()].flatMap((group) => {
    const [first, last] = [group[0], group.at(-1)];
    if (!first || !last) return [];
    const [firstActivity, lastActivity] = [new Date(first.at).toISOString(), new Date(last.at).toISOString()];
    return [{ ...namesOf(first), firstActivity, lastActivity, ...totalsByModel(group, prices) }];
  });
}

/** Who made a request: the main agent, or a subagent by its type where that is known. */
export function agentName({ sidechain, agent }: Request): string {
  return agent ?? (sidechain ? '(subagent)' : '(main)');
}
