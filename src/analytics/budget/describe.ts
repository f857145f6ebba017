import { counted, dollars, duration, wholeFigure } from '../../core/figures.ts';
import type { LimitFigures } from '../../core/status.ts';
import { clockTime } from '../../core/time.ts';
import { labelOf } from '../usage/label.ts';
import type { Estimate } from './estimate.ts';
import { LIMITS } from './readings.ts';
import type { BudgetStatus } from './status.ts';

const PERCENT_SOURCES: Record<BudgetStatus['used_pct_source'], string> = {
  host: "Claude Code's own figure",
  'host+estimate': "Claude Code's last figure, plus an estimate for the requests since",
  estimate: 'estimated from the transcripts',
  guess: 'a guess',
};

const LIMIT_SOURCES: Record<BudgetStatus['limit_source'], string> = {
  calibrated: 'calibrated',
  host: "estimated from Claude Code's percentage",
  guess: 'a guess; set it with `spillway calibrate -p <percent used>`',
};

function paceWords(reachedAt: string | undefined, now: number): string {
  return reachedAt ? `; at this pace it runs out at ${clockTime(Date.parse(reachedAt), now)}` : '';
}

export function paceWarning({ kind, usedPct, resetsAt }: LimitFigures, reachedAt: number, now: number): string {
  const when = `about ${clockTime(reachedAt, now)}, before it resets at ${clockTime(resetsAt, now)}`;
  return `At this pace you reach your ${LIMITS[kind].name} limit at ${when}. ${usedPct}% is used.`;
}

/** A line for each limit, and for the saving. */
export function limitLines(status: BudgetStatus, now: number): string[] {
  const { time_left_minutes: minutes, week, estimated_saved_pct: saved } = status;
  const reset = `resets in ${duration(minutes)}${status.window_source === 'guess' ? ' (a guess from the transcripts)' : ''}`;
  const used = `${status.used_pct}% used (${PERCENT_SOURCES[status.used_pct_source]}), ${reset}`;
  return [
    `5 hours  ${minutes ? used + paceWords(status.limit_reached_at, now) : 'fresh; the next message opens a window'}`,
    week &&
      `Week     ${week.used_pct}% used (${PERCENT_SOURCES.host}), resets ${clockTime(Date.parse(week.resets_at), now)}${paceWords(week.limit_reached_at, now)}`,
    saved &&
      `Spillway ${saved < 0 ? 'cost' : 'saved'} about ${Math.abs(saved)}% of this five-hour window (an estimate)`,
  ].flatMap((line) => line || []);
}

export function describeBudget(status: BudgetStatus, now: number): string {
  const { billable, cost_usd: cost, unpriced_models: unpriced } = status.used;
  const without = unpriced ? `, without ${labelOf(unpriced.join(', '), 200)} (no price known)` : '';
  return [
    ...limitLines(status, now),
    `Spent    ${wholeFigure(billable)} input and output tokens; ${dollars(cost)} at list prices with cache use${without}`,
    `Left     about ${wholeFigure(status.remaining)} of ${wholeFigure(status.window_limit)} such tokens (${LIMIT_SOURCES[status.limit_source]})`,
  ].join('\n');
}

export function describeEstimate(estimate: Estimate): string {
  const { range, samples, default_source: origin } = estimate;
  const basis = {
    default: `the default, which is ${origin}. Your own tasks count from the fifth you log (${samples} so far)`,
    blended: `your ${counted(samples, 'logged task')}, blended with the default (${origin})`,
    personal: `your ${counted(samples, 'logged task')}`,
  }[estimate.source];
  return [
    `${estimate.category}/${estimate.subcategory}: about ${wholeFigure(estimate.estimated_tokens)} tokens. Start it with ${wholeFigure(estimate.recommended_budget)} or more left.`,
    `Half of such tasks take ${wholeFigure(range.p25)} to ${wholeFigure(range.p75)}, and 1 in 20 over ${wholeFigure(range.p95)} (${estimate.variance} variance, confidence ${estimate.confidence}).`,
    `Based on ${basis}.`,
  ].join('\n');
}
