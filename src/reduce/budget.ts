import type { Settings } from '../config/schema.ts';
import { total } from '../core/lists.ts';
import { charsIn, shownText } from './line.ts';
import type { Planned } from './sections.ts';
import type { Budget } from './select.ts';

const UNLIMITED = Number.POSITIVE_INFINITY;
/** What lies around the causes of a failed run is shown until the preview is this share of the output. */
const FAILED_RUN_SHARE = 0.11;
const MIN_FAILED_RUN_CHARS = 2500;
const CLOSING_LINES = 100;

/**
 * An answer may take all the room there is. The parts of a log get a share of the output's size, within bounds, and
 * the lesser ones get less when causes already explain the run.
 * `wholeChars` is the size of the answers that stay whole beside it.
 */
export function budgetFor({ lines, plans, hints }: Planned, wholeChars: number, settings: Settings): Budget {
  const { maxChars, totalChars = maxChars, maxLines, exitCode } = hints;
  const inputChars = charsIn(lines) - wholeChars;
  const roomChars = Math.min(maxChars + wholeChars, totalChars);
  const hasCauses = plans.some(({ picks }) => picks.some(({ purpose }) => purpose === 'causes' || purpose === 'names'));
  // How many times longer the lines are for what wrappers put before them.
  const closing = lines.slice(-CLOSING_LINES);
  const prefixFactor = charsIn(closing) / total(closing, (line) => shownText(line).length + 1);
  const share = (part: number, least: number, most: number): number =>
    Math.min(most, Math.max(least, part * inputChars));
  const hasFailed = hasCauses || Boolean(exitCode);
  const wantedEnding = hasCauses ? share(0.06, 700, UNLIMITED) : hasFailed ? UNLIMITED : 600;
  const filled = hasFailed ? share(FAILED_RUN_SHARE, prefixFactor * MIN_FAILED_RUN_CHARS, UNLIMITED) : 0;
  return {
    chars: roomChars,
    lines: maxLines,
    aroundToChars: Math.min(filled, roomChars * 0.9),
    allowances: {
      totals: 1200,
      ending: Math.min(roomChars / 3, prefixFactor * Math.min(settings.previewTailChars, wantedEnding)),
      causes: roomChars * 0.7,
      details: share(0.12, 4000, 8000),
      names: share(0.08, 3000, 6000),
      differs: hasCauses ? share(0.03, 1000, 1500) : share(0.25, 3000, 6000),
      odd: hasCauses ? share(0.02, 300, 1500) : share(0.08, 1400, 3000),
      report: hasFailed ? share(0.1, 1500, 4000) : share(0.25, 6000, 10_000),
      warnings: hasCauses ? share(0.04, 1000, 2000) : share(0.12, 1800, 4000),
      context: share(0.05, 1000, 3000),
      head: settings.previewHeadChars,
      rare: hasCauses ? share(0.015, 250, 1200) : share(hasFailed ? 0.1 : 0.05, 700, 3000),
      extremes: roomChars / 2,
    },
  };
}
