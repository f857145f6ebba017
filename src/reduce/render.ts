import { estimateTokens } from '../core/token-estimate.ts';
import { charsIn, type Line } from './line.ts';
import { alikeMarker, gapMarker, remarkMarker } from './markers.ts';
import type { IsShown, Plan } from './plan.ts';
import type { Output } from './read-lines.ts';
import { type Choice, type Selection, wholeLine } from './select.ts';

const MARKER_TOKENS = 6;
const MAX_CLOSED_GAP_CHARS = 80;
const MAX_LABEL_CHARS = 6000;
const SKIMMED_REMARK = 'this output is so long that it was skimmed, and what is hidden was not counted';

/** A run of hidden lines, by the number of its first line. */
type Gaps = Map<number, Line[]>;

function gapsIn(lines: readonly Line[], selection: Selection): Gaps {
  const gaps: Gaps = new Map();
  let open: Line[] | undefined;
  for (const line of lines) {
    if (selection.has(line.number)) open = undefined;
    else if (open) open.push(line);
    else {
      open = [line];
      gaps.set(line.number, open);
    }
  }
  return gaps;
}

/** Shows the runs of lines that are cheaper than the marker that would stand for them. */
export function closeSmallGaps(lines: readonly Line[], selection: Selection, maxLines: number): void {
  for (const [first, gap] of gapsIn(lines, selection)) {
    const isWhole = gap.at(-1)?.number === first + gap.length - 1;
    if (gap.length > 3 || !isWhole || charsIn(gap) > MAX_CLOSED_GAP_CHARS) continue;
    if (estimateTokens(gap.map(({ prefix, text }) => prefix + text).join('\n')) > MARKER_TOKENS) continue;
    if (selection.size + gap.length > maxLines) return;
    for (const line of gap) selection.set(line.number, wholeLine(line, 'filler'));
  }
}

/** Each plan's words for its part of each gap, in order, with the line at which that part starts. */
function labelsOf(plans: readonly Plan[], selection: Selection, isShown: IsShown, room: number): [number, string][] {
  const labelled = plans.filter((plan) => plan.labelGaps);
  const totalLines = labelled.reduce((sum, plan) => sum + plan.lines.length, 0);
  return labelled.flatMap((plan) => {
    const gaps = gapsIn(plan.lines, selection);
    const labels = plan.labelGaps?.([...gaps.values()], (room * plan.lines.length) / totalLines, isShown) ?? [];
    return [...gaps.keys()].flatMap((first, at): [number, string][] => (labels[at] ? [[first, labels[at]]] : []));
  });
}

function rowsOf(choices: readonly Choice[], totalLines: number, labels: readonly [number, string][]): string[] {
  const rows: string[] = [];
  let next = 1;
  let labelAt = 0;
  const hideUpTo = (last: number): void => {
    const from = labelAt;
    while ((labels[labelAt]?.[0] ?? Number.POSITIVE_INFINITY) <= last) labelAt++;
    const words = labels.slice(from, labelAt).map(([, label]) => label);
    if (last >= next) rows.push(gapMarker(next, last, words.join('; ')));
  };
  for (const { line, shown, alike } of choices) {
    hideUpTo(line.number - 1);
    rows.push(shown);
    if (alike) rows.push(alikeMarker(alike));
    next = line.number + 1;
  }
  hideUpTo(totalLines);
  return rows;
}

/** Writes the chosen lines in order, with a marker for every gap. Gap labels take what `maxChars` leaves. */
export function render(plans: readonly Plan[], selection: Selection, output: Output, maxChars: number): string {
  const { lines, totalLines } = output;
  const isShown: IsShown = (line) => selection.has(line.number);
  const choices = [...selection.values()].sort((a, b) => a.line.number - b.line.number);
  if (lines.length < totalLines) {
    // Labels, remarks and tallies count the lines that were read, and so would all be too low.
    const uncounted = choices.map((choice) => ({ ...choice, alike: undefined }));
    return [remarkMarker(SKIMMED_REMARK), ...rowsOf(uncounted, totalLines, [])].join('\n');
  }
  const remarks = plans.flatMap((plan) => plan.remark?.(isShown) ?? []).slice(0, 4);
  const bodyWith = (labels: [number, string][]): string =>
    [...remarks.map(remarkMarker), ...rowsOf(choices, totalLines, labels)].join('\n');
  const room = Math.min(MAX_LABEL_CHARS, maxChars - bodyWith([]).length);
  return bodyWith(labelsOf(plans, selection, isShown, room));
}
