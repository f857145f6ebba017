import { MINUTE_MS } from '../../core/time.ts';
import type { Prices } from '../../cost/prices.ts';
import { type Totals, totalsOf } from './totals.ts';
import type { UsageWindow } from './windows.ts';

interface Pace {
  burnRate: { tokensPerMinute: number; costPerHour: number } | null;
  /** Where the block ends up if its pace holds. */
  projection: { totalTokens: number; totalCost: number; remainingMinutes: number } | null;
}

export interface Block extends Pace {
  id: string;
  startTime: string;
  endTime: string;
  actualEndTime: string;
  isActive: boolean;
  /** Idle stretches are not listed. The field is for scripts that filter on it. */
  isGap: false;
  entries: number;
  tokenCounts: {
    inputTokens: number;
    outputTokens: number;
    cacheCreationInputTokens: number;
    cacheReadInputTokens: number;
  };
  totalTokens: number;
  costUSD: number;
  models: string[];
  unpricedModels?: string[];
}

const NO_PACE: Pace = { burnRate: null, projection: null };
const iso = (at: number): string => new Date(at).toISOString();

function paceOf({ totalTokens, totalCost }: Totals, workedMs: number, remainingMs: number): Pace {
  if (workedMs < MINUTE_MS) return NO_PACE;
  const minutes = workedMs / MINUTE_MS;
  const growth = 1 + remainingMs / workedMs;
  return {
    burnRate: { tokensPerMinute: totalTokens / minutes, costPerHour: (totalCost / minutes) * 60 },
    projection: {
      totalTokens: Math.round(totalTokens * growth),
      totalCost: totalCost * growth,
      remainingMinutes: Math.ceil(remainingMs / MINUTE_MS),
    },
  };
}

export function blockOf({ start, end, requests }: UsageWindow, prices: Prices, now: number): Block {
  const totals = totalsOf(requests, prices);
  const firstAt = requests[0]?.at ?? start;
  const lastAt = requests.at(-1)?.at ?? start;
  const isActive = start <= now && now < end;
  return {
    id: iso(start),
    startTime: iso(start),
    endTime: iso(end),
    actualEndTime: iso(lastAt),
    isActive,
    isGap: false,
    entries: requests.length,
    tokenCounts: {
      inputTokens: totals.inputTokens,
      outputTokens: totals.outputTokens,
      cacheCreationInputTokens: totals.cacheCreationTokens,
      cacheReadInputTokens: totals.cacheReadTokens,
    },
    totalTokens: totals.totalTokens,
    costUSD: totals.totalCost,
    models: [...new Set(requests.map(({ model }) => model))],
    unpricedModels: totals.unpricedModels,
    ...(isActive ? paceOf(totals, lastAt - firstAt, end - now) : NO_PACE),
  };
}
