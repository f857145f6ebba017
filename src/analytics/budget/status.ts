import { loadPrices } from '../../cost/prices.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { totalsOf } from '../usage/totals.ts';
import { WINDOW_HOURS, windowsOf } from '../usage/windows.ts';
import { type Calibration, readCalibration } from './calibration.ts';
import { billableTokens, type CurrentWindow, currentWindow, minutesUntil } from './current-window.ts';

type LimitSource = 'calibrated' | 'host' | 'guess';

/** The JSON of `spillway budget`. Its first fields are token-learn's. */
export interface BudgetStatus {
  remaining: number;
  remaining_pct: number;
  used_pct: number;
  window_start: string | null;
  window_end: string | null;
  /** 0 when the next message opens a fresh window. */
  time_left_minutes: number;
  used: {
    billable: number;
    input_tokens: number;
    output_tokens: number;
    cache_creation_tokens: number;
    cache_read_tokens: number;
    cost_usd: number;
    unpriced_models?: string[];
  };
  window_limit: number;
  window_hours: number;
  window_source: 'host' | 'guess';
  /** `host+estimate` is the host's last percentage, plus the requests made since. */
  used_pct_source: 'host' | 'host+estimate' | 'estimate' | 'guess';
  limit_source: LimitSource;
}

/** A round figure to start from. Anthropic does not publish its limits. */
const STARTING_LIMIT_TOKENS = 500_000;
/** Below this, the rounding of the host's percentage is too large a part of it to divide by. */
const MIN_TELLING_PCT = 5;

const tenths = (value: number): number => Math.round(value * 10) / 10;

function limitOf({ open, host, recent }: CurrentWindow, calibration?: Calibration): [number, LimitSource] {
  if (calibration) return [calibration.limit, 'calibrated'];
  const seenByHost = billableTokens(host?.window.requests.filter(({ at }) => at <= host.at) ?? []);
  if (host && host.usedPct >= MIN_TELLING_PCT && seenByHost > 0) {
    return [Math.max(1, Math.round((seenByHost * 100) / host.usedPct)), 'host'];
  }
  const earlier = windowsOf(recent.filter(({ at }) => !open || at < open.start));
  return [Math.max(STARTING_LIMIT_TOKENS, ...earlier.map(({ requests }) => billableTokens(requests))), 'guess'];
}

/** What is left of the five-hour window. The host's own figures win, unless the user has calibrated since. */
export function budgetStatus(runtime: SessionRuntime): BudgetStatus {
  const current = currentWindow(runtime);
  const { open, host } = current;
  const calibration = readCalibration(runtime);
  const [limit, limitSource] = limitOf(current, calibration);
  const requests = open?.requests ?? [];
  const isHostWindow = host !== undefined && host.window === open;
  const reading = isHostWindow && host.at >= (calibration?.at ?? 0) ? host : undefined;
  const unseen = billableTokens(requests.filter(({ at }) => !reading || at > reading.at));
  const usedTokens = Math.min(limit, (limit * (reading?.usedPct ?? 0)) / 100 + unseen);
  const usedPct = tenths((usedTokens * 100) / limit);
  const totals = totalsOf(requests, loadPrices(runtime.home));
  const withoutHost = limitSource === 'guess' ? 'guess' : 'estimate';
  const withHost = unseen > 0 ? 'host+estimate' : 'host';
  return {
    remaining: Math.round(limit - usedTokens),
    remaining_pct: tenths(100 - usedPct),
    used_pct: usedPct,
    window_start: open ? new Date(open.start).toISOString() : null,
    window_end: open ? new Date(open.end).toISOString() : null,
    time_left_minutes: open ? minutesUntil(open.end, runtime.now()) : 0,
    used: {
      billable: billableTokens(requests),
      input_tokens: totals.inputTokens,
      output_tokens: totals.outputTokens,
      cache_creation_tokens: totals.cacheCreationTokens,
      cache_read_tokens: totals.cacheReadTokens,
      cost_usd: totals.totalCost,
      unpriced_models: totals.unpricedModels,
    },
    window_limit: limit,
    window_hours: WINDOW_HOURS,
    window_source: isHostWindow ? 'host' : 'guess',
    used_pct_source: reading ? withHost : withoutHost,
    limit_source: limitSource,
  };
}
