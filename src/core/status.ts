import { duration } from './figures.ts';
import { clipped } from './lines.ts';
import { MINUTE_MS } from './time.ts';

const MAX_CAUSE_CHARS = 300;

/** What a host says of one of a subscription's limits. */
export interface LimitFigures {
  kind: 'five_hour' | 'seven_day';
  usedPct: number;
  /** 0 where the host does not say. */
  resetsAt: number;
}

/** What a host tells a status line. Any part may be absent. */
export interface StatusPayload {
  session?: string;
  transcript?: string;
  contextTokens?: number;
  contextLimit?: number;
  /** Only subscribers get these. */
  limits?: LimitFigures[];
  cacheExpiresAt?: number;
}

/** Net, and nothing for less than a cent either way. */
export function savingLabel(usd: number | undefined): string | undefined {
  const amount = Math.abs(usd ?? 0).toFixed(2);
  return usd && amount !== '0.00' ? `${usd < 0 ? 'lost' : 'saved'} $${amount} (est.)` : undefined;
}

/** Rounds down, so that it never promises time that is not there. */
export function cacheLabel(leftMs: number): string {
  if (leftMs <= 0) return 'cache cold';
  return `cache cold in ${leftMs < MINUTE_MS ? 'under 1m' : duration(Math.floor(leftMs / MINUTE_MS))}`;
}

export function offLabel(cause: string): string {
  return `Spillway is off: ${clipped(cause, MAX_CAUSE_CHARS)}`;
}
