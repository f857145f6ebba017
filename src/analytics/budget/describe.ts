import { counted, dollars, duration, wholeFigure } from '../../core/figures.ts';
import { labelOf } from '../usage/label.ts';
import type { Estimate } from './estimate.ts';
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

function describeReset({ time_left_minutes: minutes, window_source: source }: BudgetStatus): string {
  if (minutes === 0) return 'no window is open; the next message starts a fresh one';
  return `in ${duration(minutes)} (${source === 'host' ? "Claude Code's own figure" : 'a guess from the transcripts'})`;
}

export function describeBudget(status: BudgetStatus): string {
  const { billable, cost_usd: cost, unpriced_models: unpriced } = status.used;
  const without = unpriced ? `, without ${labelOf(unpriced.join(', '), 200)} (no price known)` : '';
  return [
    `Used    ${status.used_pct}% of the five-hour window (${PERCENT_SOURCES[status.used_pct_source]})`,
    `Left    ${wholeFigure(status.remaining)} of ${wholeFigure(status.window_limit)} tokens (${LIMIT_SOURCES[status.limit_source]})`,
    `Resets  ${describeReset(status)}`,
    `Spent   ${wholeFigure(billable)} input and output tokens; ${dollars(cost)} at list prices with cache use${without}`,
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
