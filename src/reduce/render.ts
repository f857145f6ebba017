import { charsIn, type Line } from './line.ts';
import { gapMarker, remarkMarker, tallyMarker } from './markers.ts';
import type { Hints, IsShown, Plan } from './plan.ts';
import type { Output } from './read-lines.ts';
import { type Choice, gapCharsFor, type Selection, wholeLine } from './select.ts';

/** A marker breaks the reader's stride, so it must save more than its own length. */
const MAX_CLOSED_GAP_CHARS = 30;
const MAX_CLOSED_LINE_CHARS = 70;
const MAX_REMARKS = 4;
const SKIMMED_REMARK = 'this output is so long that it was skimmed, and what is hidden was not counted';
const NUMBERING_REMARK = 'gaps are numbered by the lines of this output, not by those of a file';

/** The runs of hidden lines. */
function gapsIn(lines: readonly Line[], selection: Selection): Line[][] {
  const gaps: Line[][] = [];
  for (const line of lines) {
    if (selection.has(line.number)) continue;
    const open = gaps.at(-1);
    if (open?.at(-1)?.number === line.number - 1) open.push(line);
    else gaps.push([line]);
  }
  return gaps;
}

/** Shows the runs of lines that are not worth the marker that would stand for them, as far as `spareChars` goes. */
export function closeSmallGaps(output: Output, selection: Selection, spareChars: number, maxLines: number): void {
  let spare = spareChars;
  const isEdge = (number: number): boolean => number < 1 || number > output.totalLines || selection.has(number);
  for (const gap of gapsIn(output.lines, selection)) {
    const first = gap[0] as Line;
    if (gap.length > 3 || !isEdge(first.number - 1) || !isEdge(first.number + gap.length)) continue;
    if (charsIn(gap) > (gap.length === 1 ? MAX_CLOSED_LINE_CHARS : MAX_CLOSED_GAP_CHARS)) continue;
    if (gap.some(({ parent }) => parent && parent.number < first.number && !selection.has(parent.number))) continue;
    const cost = charsIn(gap) - gapCharsFor(first.number);
    if (cost > Math.max(0, spare) || selection.size + gap.length > maxLines) continue;
    spare -= cost;
    for (const line of gap) selection.set(line.number, wholeLine(line, 'filler'));
  }
}

/** Each plan's words for its part of each gap, in order, with the line at which that part starts. */
function labelsOf(plans: readonly Plan[], selection: Selection, room: number): [number, string][] {
  const labelled = plans.filter((plan) => plan.labelGaps);
  const totalLines = labelled.reduce((sum, plan) => sum + plan.lines.length, 0);
  const labels = labelled.flatMap((plan) => {
    const gaps = gapsIn(plan.lines, selection);
    const words = plan.labelGaps?.(gaps, (room * plan.lines.length) / totalLines) ?? [];
    return gaps.flatMap(([first], at): [number, string][] => (first && words[at] ? [[first.number, words[at]]] : []));
  });
  return labels.sort(([a], [b]) => a - b);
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
  for (const { line, shown, tally } of choices) {
    hideUpTo(line.number - 1);
    rows.push(shown);
    if (tally) rows.push(tallyMarker(tally));
    next = line.number + 1;
  }
  hideUpTo(totalLines);
  return rows;
}

/** Writes the chosen lines in order, with a marker for every gap. Gap labels take what `roomChars` leaves. */
export function render(
  plans: readonly Plan[],
  selection: Selection,
  { lines, totalLines }: Output,
  { isPartial }: Hints,
  roomChars: number,
): string {
  const isShown: IsShown = (line) => selection.has(line.number);
  const isSkimmed = lines.length < totalLines;
  // Lines that were never read, or never captured, would make every total too low.
  const choices = [...selection.values()]
    .map((choice) => (isSkimmed || isPartial ? { ...choice, tally: undefined } : choice))
    .sort((a, b) => a.line.number - b.line.number);
  if (isSkimmed) return [remarkMarker(SKIMMED_REMARK), ...rowsOf(choices, totalLines, [])].join('\n');
  const shortened = plans.filter((plan) => !plan.lines.every(isShown) || plan.lines.length === 1);
  const remarks = [...new Set(shortened.flatMap((plan) => plan.remark?.(isShown) ?? []))]
    .slice(0, MAX_REMARKS)
    .map((remark) =>
      isPartial && /\d/.test(remark) ? `in the captured part only, which is not all: ${remark}` : remark,
    );
  if (shortened.some((plan) => plan.quotesFiles)) remarks.push(NUMBERING_REMARK);
  const bodyWith = (labels: [number, string][]): string =>
    [...remarks.map(remarkMarker), ...rowsOf(choices, totalLines, labels)].join('\n');
  return bodyWith(labelsOf(plans, selection, roomChars - bodyWith([]).length));
}
