import { total } from '../core/lists.ts';
import { charsIn, type Line } from './line.ts';
import { gapMarker, remarkMarker } from './markers.ts';
import type { IsShown, Plan } from './plan.ts';
import type { Planned } from './sections.ts';
import { type Choice, gapCharsFor, type Selection, wholeLine, withGaps } from './select.ts';

/** A marker breaks the reader's stride, so it must save more than its own length. */
const MAX_CLOSED_GAP_CHARS = 30;
const MAX_CLOSED_LINE_CHARS = 70;
const MAX_REMARKS = 4;
const SKIMMED_REMARK = 'this output is so long that it was skimmed, and what is hidden was not counted';
const NUMBERING_REMARK = 'gaps are numbered by the lines of this output, not by those of a file';

/** The runs of hidden lines. */
function gapsIn(lines: readonly Line[], selection: Selection): Line[][] {
  const gaps: Line[][] = [];
  let start = 0;
  for (let at = 0; at <= lines.length; at++) {
    const number = lines[at]?.number;
    const isShown = number !== undefined && selection.has(number);
    if (!isShown && number === (lines[at - 1]?.number ?? 0) + 1) continue;
    if (at > start) gaps.push(lines.slice(start, at));
    start = isShown ? at + 1 : at;
  }
  return gaps;
}

/** Shows the runs of lines that are not worth the marker that would stand for them, as far as `roomChars` goes. */
export function closeSmallGaps(
  { lines, totalLines }: Planned,
  selection: Selection,
  roomChars: number,
  maxLines = totalLines,
): void {
  const ends = [0, ...selection.keys()].filter((number) => number < totalLines && !selection.has(number + 1));
  let spare =
    roomChars - total([...selection.values()], ({ shown }) => shown.length + 1) - ends.length * gapCharsFor(totalLines);
  for (const end of ends.sort((a, b) => a - b)) {
    const length = [1, 2, 3].find((count) => end + count === totalLines || selection.has(end + count + 1)) ?? 0;
    const gap = lines.slice(end, end + length);
    if (gap.at(-1)?.number !== end + length) continue;
    if (charsIn(gap) > (length === 1 ? MAX_CLOSED_LINE_CHARS : MAX_CLOSED_GAP_CHARS)) continue;
    if (gap.some(({ parent }) => parent && parent.number <= end && !selection.has(parent.number))) continue;
    const cost = charsIn(gap) - gapCharsFor(end);
    if (cost > Math.max(0, spare) || selection.size + length > maxLines) continue;
    spare -= cost;
    for (const line of gap) selection.set(line.number, wholeLine(line));
  }
}

/** Each plan's words for its part of each gap, in order, with the line at which that part starts. */
function labelsOf(plans: readonly Plan[], selection: Selection, room: number): [number, string][] {
  const labelled = plans.filter((plan) => plan.labelGaps);
  const totalLines = total(labelled, (plan) => plan.lines.length);
  const labels = labelled.flatMap((plan) => {
    const gaps = gapsIn(plan.lines, selection);
    const words = plan.labelGaps?.(gaps, (room * plan.lines.length) / totalLines) ?? [];
    return gaps.flatMap(([first], at): [number, string][] => (first && words[at] ? [[first.number, words[at]]] : []));
  });
  return labels.sort(([a], [b]) => a - b);
}

function rowsOf(choices: readonly Choice[], totalLines: number, labels: readonly [number, string][]): string[] {
  return withGaps(choices, totalLines, (first, last) => {
    const words = labels.filter(([number]) => number >= first && number <= last).map(([, label]) => label);
    return gapMarker(first, last, words.join('; '));
  });
}

/** Writes the chosen lines in order, with a marker for every gap. Gap labels take what `roomChars` leaves. */
export function render({ lines, totalLines, plans, hints }: Planned, selection: Selection, roomChars: number): string {
  const isShown: IsShown = (line) => selection.has(line.number);
  const isSkimmed = lines.length < totalLines;
  // Lines that were never read, or never captured, would make every total too low.
  const areCounted = !isSkimmed && !hints.isPartial;
  const choices = [...selection.values()].map((choice) => (areCounted ? choice : { ...choice, tally: undefined }));
  if (isSkimmed) return [remarkMarker(SKIMMED_REMARK), ...rowsOf(choices, totalLines, [])].join('\n');
  const shortened = plans.filter((plan) => !plan.lines.every(isShown) || plan.lines.length === 1);
  const remarks = [...new Set(shortened.flatMap((plan) => plan.remarks?.(isShown, roomChars) ?? []))]
    .filter((remark) => remark !== undefined)
    .slice(0, MAX_REMARKS)
    .map((remark) =>
      hints.isPartial && /\d/.test(remark) ? `in the captured part only, which is not all: ${remark}` : remark,
    );
  if (shortened.some((plan) => plan.quotesFiles)) remarks.push(NUMBERING_REMARK);
  const tabled = shortened.filter((plan) => plan.table);
  const bodyWith = (labels: [number, string][]): string =>
    [...remarks.map(remarkMarker), ...rowsOf(choices, totalLines, labels)].join('\n');
  const body = bodyWith(labelsOf(plans, selection, roomChars - bodyWith([]).length));
  return [body, ...tabled.flatMap((plan) => plan.table?.((roomChars - body.length) / tabled.length) ?? [])].join('\n');
}
