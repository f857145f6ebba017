import * as z from 'zod/mini';
import { percentOf } from '../../core/figures.ts';
import { total } from '../../core/lists.ts';
import { DAY_MS, minutesUntil } from '../../core/time.ts';
import { UserError } from '../../core/user-error.ts';
import { likelyCost, loadPrices } from '../../cost/prices.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';
import { readDerived, writeAtomically } from '../../store/files.ts';
import { QUICK_AUDIT_BYTES, summariseSavings } from '../savings/summary.ts';
import { usageHistory } from '../usage/history.ts';
import type { Request } from '../usage/request.ts';
import { totalsOf } from '../usage/totals.ts';
import { type UsageWindow, WINDOW_HOURS, WINDOW_MS, windowsOf } from '../usage/windows.ts';
import { accountFile, lastReading, type Reading, reachedAt } from './readings.ts';

/** The JSON of `spillway budget`. Its first fields are token-learn's, and count input and output tokens. */
export interface BudgetStatus {
  remaining: number;
  remaining_pct: number;
  used_pct: number;
  window_start: string | null;
  window_end: string | null;
  /** 0 when the next message opens a fresh window. */
  time_left_minutes: number;
  used: Record<'billable' | `${'input' | 'output' | 'cache_creation' | 'cache_read'}_tokens` | 'cost_usd', number> & {
    unpriced_models?: string[];
  };
  window_limit: number;
  window_hours: number;
  window_source: 'host' | 'guess';
  /** `host+estimate` is the host's last percentage, plus the requests made since. */
  used_pct_source: 'host' | 'host+estimate' | 'estimate' | 'guess';
  limit_source: 'calibrated' | 'host' | 'guess';
  /** At the present pace, if that is before the reset. */
  limit_reached_at?: string;
  week?: { used_pct: number; resets_at: string; limit_reached_at?: string };
  /** What Spillway saved in this window, as a share of its limit. May be negative. */
  estimated_saved_pct?: number;
}

/** A round figure to start from. Anthropic does not publish its limits. */
const STARTING_LIMIT_TOKENS = 500_000;
/** Below this, the rounding of the host's percentage is too large a part of it to divide by. */
const MIN_TELLING_PCT = 5;
const CALIBRATION = 'calibration.json';
const positive = z.optional(z.number().check(z.gt(0)));
/** Releases up to 0.2.0 stored the limit in tokens. */
const calibrationSchema = z.object({ version: z.literal(1), at: z.number(), limit: positive, limitUsd: positive });

export const billableTokens = (requests: readonly Request[]): number => total(requests, (it) => it.input + it.output);
const iso = (at: number | undefined): string | undefined => (at ? new Date(at).toISOString() : undefined);

interface CurrentWindow {
  reading?: Reading;
  recent: Request[];
  /** The window that `reading` describes, which may have closed. */
  hosts: UsageWindow;
  open?: UsageWindow;
  /** Requests' list price, which is the best guide to how much of a limit each kind of token takes. */
  weigh(requests?: readonly Request[]): number;
}

function currentWindow(runtime: SessionRuntime): CurrentWindow {
  const [now, prices, reading] = [runtime.now(), loadPrices(runtime.home), lastReading(runtime, 'five_hour')];
  const recent = usageHistory(runtime, { since: now - 7 * DAY_MS }).requests;
  const [start, end] = [(reading?.resetsAt ?? 0) - WINDOW_MS, reading?.resetsAt ?? 0];
  const hosts: UsageWindow = { start, end, requests: recent.filter(({ at }) => at >= start && at < end) };
  const open = [hosts, ...windowsOf(recent, end)].find((window) => now < window.end);
  const weigh = (requests: readonly Request[] = []): number => total(requests, (each) => likelyCost(prices, each));
  return { reading, recent, hosts, open, weigh };
}

/** Works out the window's limit from the share of it that the user sees as used. */
export function calibrate(runtime: SessionRuntime, usedPct: number): void {
  const { open, weigh } = currentWindow(runtime);
  const limitUsd = (weigh(open?.requests) * 100) / usedPct;
  if (limitUsd === 0)
    throw new UserError('The transcripts show no usage in the current window. Work for a while, then calibrate.');
  writeAtomically(accountFile(runtime, CALIBRATION), JSON.stringify({ version: 1, at: runtime.now(), limitUsd }));
}

/** Sessions are priced whole, so those that began before the window give it only a share of their saving. */
function savedUsdSince(runtime: SessionRuntime, since: number, spentUsd: number): number | undefined {
  const audit = { maxBytes: QUICK_AUDIT_BYTES, readers: runtime.reader ? [runtime.reader] : [] };
  const { bill } = summariseSavings(runtime, { since, audit });
  return bill && bill.saved_usd * Math.min(1, spentUsd / bill.paid_usd);
}

function weekOf(reading: Reading | undefined, now: number): BudgetStatus['week'] {
  if (!reading || reading.resetsAt <= now) return undefined;
  const limit_reached_at = iso(reachedAt('seven_day', { ...reading, at: now }));
  return { used_pct: reading.usedPct, resets_at: new Date(reading.resetsAt).toISOString(), limit_reached_at };
}

/** What is left of the limits. The host's own figures win, unless the user has calibrated since. */
export function budgetStatus(runtime: SessionRuntime): BudgetStatus {
  const { reading, recent, hosts, open, weigh } = currentWindow(runtime);
  const usdPerToken = weigh(recent) / (billableTokens(recent) || 1) || 1;
  const [now, requests] = [runtime.now(), open?.requests ?? []];
  const calibration = readDerived(accountFile(runtime, CALIBRATION), calibrationSchema);
  const calibrated = calibration?.limitUsd ?? (calibration?.limit ?? 0) * usdPerToken;
  const isTelling = reading && reading.usedPct >= MIN_TELLING_PCT;
  const implied = isTelling && (weigh(hosts.requests.filter(({ at }) => at <= reading.at)) * 100) / reading.usedPct;
  const earlier = windowsOf(recent.filter(({ at }) => at < (open?.start ?? now))).map((it) => weigh(it.requests));
  const limitUsd = calibrated || implied || Math.max(STARTING_LIMIT_TOKENS * usdPerToken, ...earlier);
  const limitSource = calibrated ? 'calibrated' : implied ? 'host' : 'guess';
  const seen = open === hosts && reading && reading.at >= (calibration?.at ?? 0) ? reading : undefined;
  const unseenUsd = weigh(requests.filter(({ at }) => at > (seen?.at ?? 0)));
  const used = Math.min(1, (seen?.usedPct ?? 0) / 100 + unseenUsd / limitUsd);
  const savedUsd = open && limitSource !== 'guess' ? savedUsdSince(runtime, open.start, weigh(requests)) : undefined;
  const withoutHost = limitSource === 'guess' ? 'guess' : 'estimate';
  const totals = totalsOf(requests, loadPrices(runtime.home));
  return {
    remaining: Math.round(((1 - used) * limitUsd) / usdPerToken),
    remaining_pct: percentOf(1 - used, 1),
    used_pct: percentOf(used, 1),
    window_start: iso(open?.start) ?? null,
    window_end: iso(open?.end) ?? null,
    time_left_minutes: open ? minutesUntil(open.end, now) : 0,
    used: {
      billable: billableTokens(requests),
      input_tokens: totals.inputTokens,
      output_tokens: totals.outputTokens,
      cache_creation_tokens: totals.cacheCreationTokens,
      cache_read_tokens: totals.cacheReadTokens,
      cost_usd: totals.totalCost,
      unpriced_models: totals.unpricedModels,
    },
    window_limit: Math.round(limitUsd / usdPerToken),
    window_hours: WINDOW_HOURS,
    window_source: open === hosts ? 'host' : 'guess',
    used_pct_source: seen ? (unseenUsd > 0 ? 'host+estimate' : 'host') : withoutHost,
    limit_source: limitSource,
    limit_reached_at: iso(seen && reachedAt('five_hour', { ...seen, at: now, usedPct: used * 100 })),
    week: weekOf(lastReading(runtime, 'seven_day'), now),
    estimated_saved_pct: savedUsd === undefined ? undefined : percentOf(savedUsd, limitUsd),
  };
}
