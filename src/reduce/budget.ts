import type { Hints } from './plan.ts';
import type { Budget } from './select.ts';

export interface Tuning {
  headChars: number;
  tailChars: number;
  keyLines: number;
  /** The factor by which a rule's allowances grow. */
  wideningOf: (rule: string) => number;
}

/** What is known of an output when its budget is set. */
interface Situation {
  inputChars: number;
  hasFailures: boolean;
  widening: number;
}

const UNLIMITED = Number.POSITIVE_INFINITY;
const FILLER_CHARS_PER_WIDENING = 3000;

/**
 * Failures and the text that was asked for may take all the room there is. Everything else gets a share of the
 * output's size, within bounds, and less when failures already explain the run.
 */
export function budgetFor(hints: Hints, tuning: Tuning, { inputChars, hasFailures, widening }: Situation): Budget {
  const share = (part: number, least: number, most: number): number =>
    widening * Math.min(most, Math.max(least, part * inputChars));
  const isUnexplained = Boolean(hints.exitCode) && !hasFailures;
  return {
    chars: hints.maxChars,
    lines: hints.maxLines ?? UNLIMITED,
    widening,
    purses: {
      ending: UNLIMITED,
      totals: 1200 * widening,
      names: UNLIMITED,
      failures: share(0.2, 5000, 8000),
      odd: hasFailures ? share(0.02, 300, 1500) : share(0.08, 1400, 3000),
      head: tuning.headChars * widening,
      context: share(0.06, 1000, 3000),
      warnings: hasFailures ? share(0.04, 800, 2000) : share(0.12, 1800, 4000),
      tail: tuning.tailChars * widening * (isUnexplained ? 3 : 1),
      repeats: share(0.03, 400, 1500),
      rare: hasFailures ? share(0.015, 250, 1200) : share(isUnexplained ? 0.1 : 0.05, 700, 3000),
      body: 8000 * widening,
      sample: share(0.07, 1000, 3500),
      filler: hints.depth === 'denoise' ? UNLIMITED : (widening - 1) * FILLER_CHARS_PER_WIDENING,
    },
  };
}
