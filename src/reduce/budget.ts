import type { Budget } from './select.ts';

export interface Tuning {
  headChars: number;
  /** Set only by the user. Otherwise the ending grows with the output. */
  tailChars?: number;
  keyLines: number;
  /** The factor by which a rule's allowances grow. */
  wideningOf: (rule: string) => number;
}

/** What is known of an output when its budget is set. */
export interface Situation {
  inputChars: number;
  /** How many times longer the lines are for what wrappers put before them. */
  prefixFactor: number;
  roomChars: number;
  maxLines?: number;
  exitCode?: number;
  hasCauses: boolean;
  /** Under a cap on lines, whatever else there is room for is shown too. */
  fillsRoom: boolean;
  widening: number;
}

const UNLIMITED = Number.POSITIVE_INFINITY;
const FILLER_CHARS_PER_WIDENING = 3000;
/** What lies around the causes of a failed run is shown until the preview is this share of the output. */
const FAILED_RUN_SHARE = 0.11;
const MIN_FAILED_RUN_CHARS = 2500;

/**
 * An answer may take all the room there is. The parts of a log get a share of the output's size, within bounds, and
 * the lesser ones get less when causes already explain the run.
 */
export function budgetFor(tuning: Tuning, situation: Situation): Budget {
  const {
    inputChars,
    prefixFactor,
    roomChars,
    maxLines = UNLIMITED,
    exitCode,
    hasCauses,
    fillsRoom,
    widening,
  } = situation;
  const share = (part: number, least: number, most: number): number =>
    widening * Math.min(most, Math.max(least, part * inputChars));
  const hasFailed = hasCauses || Boolean(exitCode);
  const ending = prefixFactor * (hasFailed ? share(0.06, hasCauses ? 700 : 2000, 2000) : 600 * widening);
  const filled = hasFailed ? share(FAILED_RUN_SHARE, prefixFactor * MIN_FAILED_RUN_CHARS, UNLIMITED) : 0;
  return {
    chars: roomChars,
    lines: maxLines,
    widening,
    aroundToChars: Math.min(filled, roomChars * 0.9),
    allowances: {
      last: UNLIMITED,
      whole: UNLIMITED,
      totals: 1200 * widening,
      ending: Math.min(roomChars / 3, tuning.tailChars === undefined ? ending : tuning.tailChars * widening),
      causes: roomChars * 0.7,
      details: share(0.12, 4000, 8000),
      names: share(0.08, 3000, 6000),
      around: UNLIMITED,
      odd: hasCauses ? share(0.02, 300, 1500) : share(0.08, 1400, 3000),
      report: hasFailed ? share(0.1, 1500, 4000) : share(0.25, 6000, 10_000),
      warnings: hasCauses ? share(0.04, 1000, 2000) : share(0.12, 1800, 4000),
      context: share(0.05, 1000, 3000),
      head: tuning.headChars * widening,
      rare: hasCauses ? share(0.015, 250, 1200) : share(hasFailed ? 0.1 : 0.05, 700, 3000),
      repeats: hasCauses ? 0 : share(0.03, 400, 1500),
      outline: UNLIMITED,
      extremes: roomChars / 2,
      body: UNLIMITED,
      filler: fillsRoom ? UNLIMITED : (widening - 1) * FILLER_CHARS_PER_WIDENING,
    },
  };
}
