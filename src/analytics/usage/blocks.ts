import { isoTime, MINUTE_MS } from '../../core/time.ts';
import { lastActiveAt, requestCount } from './request.ts';
import type { Totals } from './totals.ts';
import type { UsageWindow } from './windows.ts';

interface Pace {
  burnRate: { tokensPerMinute: number; costPerHour: number } | null;
  /** Where the block ends up if its pace holds. */
  projection: { totalTokens: number; totalCost: number; remainingMinutes: number } | null;
}

/** With the other fields of a block in ccusage's JSON. */
type Block = Pace & Record<string, unknown>;

const NO_PACE: Pace = { burnRate: null, projection: null };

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

export function blockOf({ start, end, requests }: UsageWindow, totals: Totals, now: number): Block {
  const firstAt = requests[0]?.at ?? start;
  const lastAt = lastActiveAt(requests);
  const isActive = start <= now && now < end;
  return {
    person: requests[0]?.person,
    id: isoTime(start),
    startTime: isoTime(start),
    endTime: isoTime(end),
    actualEndTime: isoTime(lastAt),
    isActive,
    // Idle stretches are not listed. The field is for scripts that filter on it.
    isGap: false,
    entries: requestCount(requests),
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
