import { isAbsolute } from 'node:path';
import type { Runtime } from '../../../config/runtime.ts';
import { groupedBy, total } from '../../../core/lists.ts';
import { maskSecrets } from '../../../rules/secrets.ts';
import { labelOf, pathLabel } from '../label.ts';
import { calendarIn } from '../periods.ts';
import { type ByCause, CAUSES, type Cause, noCauses } from './causes.ts';
import type { CacheMiss } from './request-charge.ts';
import { type CallCost, subjectsOf, type traceAll } from './trace-all.ts';
import type { TracedRequest } from './trace-thread.ts';

interface Spender {
  name: string;
  calls: number;
  /** An estimate of the size of the results. */
  tokens: number;
  cost: number;
}

/** The JSON of `spillway usage why`. Costs are dollars; `causes` adds up to the bill. */
export interface Explanation {
  causes: { cause: Cause; cost: number }[];
  tools: Spender[];
  commands: Spender[];
  costliestCalls: { tool: string; subject: string; tokens: number; cost: number }[];
  cacheMisses: (CacheMiss & { requests: number })[];
  daily: { date: string; costs: ByCause }[];
}

const costliestFirst = <Item extends { cost: number }>(items: readonly Item[]): Item[] =>
  items.toSorted((a, b) => b.cost - a.cost);

function sizeAndCost(items: readonly { tokens: number; cost: number }[]): { tokens: number; cost: number } {
  return { tokens: Math.round(total(items, ({ tokens }) => tokens)), cost: total(items, ({ cost }) => cost) };
}

function costsOf(requests: readonly TracedRequest[]): ByCause {
  const sums = noCauses();
  for (const { cost } of requests) for (const cause of CAUSES) sums[cause] += cost[cause];
  return sums;
}

/** Ranks what was traced, keeping the `limit` costliest of each list. */
export function explain(
  runtime: Runtime,
  { requests, calls }: ReturnType<typeof traceAll>,
  { limit, labelChars, zone }: { limit: number; labelChars: number; zone?: string },
): Explanation {
  const shown = (text: string): string =>
    (isAbsolute(text) && !/\s/.test(text) ? pathLabel : labelOf)(maskSecrets(text, runtime).text, labelChars);
  const spenders = (groups: Map<string, CallCost[]>): Spender[] =>
    costliestFirst([...groups].map(([name, group]) => ({ name, calls: group.length, ...sizeAndCost(group) })))
      .slice(0, limit)
      .map((spender) => ({ ...spender, name: shown(spender.name) }));
  const shellCalls = calls.filter(({ family }) => family);
  const costliest = costliestFirst(calls).slice(0, limit);
  const subjects = subjectsOf(runtime, costliest, shown, JSON.stringify([labelChars, runtime.settings]));
  const misses = groupedBy(
    requests.flatMap(({ miss }) => miss ?? []),
    ({ reason }) => reason,
  );
  const dateOf = calendarIn(zone);
  const days = groupedBy(requests, ({ request }) => dateOf(request.at));
  const costs = costsOf(requests);
  return {
    causes: costliestFirst(CAUSES.map((cause) => ({ cause, cost: costs[cause] }))),
    tools: spenders(groupedBy(calls, ({ tool }) => tool)),
    commands: spenders(groupedBy(shellCalls, ({ family = '' }) => family)),
    costliestCalls: costliest.map((call) => ({
      tool: shown(call.tool),
      subject: subjects.get(call.key) ?? '',
      ...sizeAndCost([call]),
    })),
    cacheMisses: costliestFirst(
      [...misses].map(([reason, group]) => ({ reason, requests: group.length, ...sizeAndCost(group) })),
    ),
    daily: [...days].map(([date, ofDay]) => ({ date, costs: costsOf(ofDay) })),
  };
}
