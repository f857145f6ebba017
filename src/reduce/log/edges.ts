import { isBlank, type Line } from '../line.ts';
import { type Pick, picksOf } from '../plan.ts';
import type { CountOf } from './census.ts';

const REACH_LINES = 60;
/** A template that occurs more often than this says nothing new. */
const FEW = 3;

/** For each end, how many lines that say nothing new it may pass, and how many it may show. */
const EDGES = {
  text: { head: { patience: 8, lines: REACH_LINES }, tail: { patience: 3, lines: REACH_LINES } },
  run: { head: { patience: 1, lines: 3 }, tail: { patience: 3, lines: REACH_LINES } },
  failedRun: { head: { patience: 1, lines: 3 }, tail: { patience: 3, lines: 6 } },
};

/** From each end inwards, as far as the output says something new. A run needs less of its ends than other text. */
export function edgePicks(
  lines: readonly Line[],
  sort: keyof typeof EDGES,
  isTelling: (line: Line) => boolean,
  countOf: CountOf,
): Pick[] {
  const from = (end: 'head' | 'tail', inwards: readonly Line[]): Pick[] => {
    const { patience, lines: most } = EDGES[sort][end];
    const edge: Line[] = [];
    let dull = 0;
    for (const line of inwards.filter((each) => !isBlank(each))) {
      if (!isTelling(line) || countOf(line) > FEW) dull++;
      if (dull > patience) break;
      if (isTelling(line)) edge.push(line);
    }
    return picksOf(end, edge.slice(0, most));
  };
  return [...from('head', lines.slice(0, REACH_LINES)), ...from('tail', lines.slice(-REACH_LINES).reverse())];
}
