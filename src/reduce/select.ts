import { excerptOf, mergedSpans, spansWithin } from './excerpt.ts';
import { type Line, type Span, shownText } from './line.ts';
import { type gapMarker, tallyMarker } from './markers.ts';
import type { Pick, Purpose, Tally } from './plan.ts';

const DEFAULT_WIDTH_CHARS = 400;
const HEADING_WIDTH_CHARS = 200;

/** A line that made it into the preview. */
export interface Choice {
  line: Line;
  spans: Span[];
  shown: string;
  purpose: Purpose;
  tally?: Tally;
}

/** By line number, in the order of choosing. */
export type Selection = Map<number, Choice>;

export interface Budget {
  chars: number;
  lines?: number;
  /** A purpose with none may take all the room that is left. */
  allowances: Partial<Record<Purpose, number>>;
  /** The lines around a failure are taken only while the preview is smaller than this. */
  aroundToChars?: number;
}

export function wholeLine(line: Line): Choice {
  const spans = [{ start: 0, end: shownText(line).length }];
  return { line, spans, shown: excerptOf(line, spans), purpose: 'body' };
}

function choiceOf(line: Line, pick: Pick, budget: Budget, earlier: Choice | undefined): Choice {
  const text = shownText(line);
  const widest = pick.purpose === 'body' ? budget.chars * 0.85 : budget.chars / 3;
  const width = Math.min(pick.width ?? DEFAULT_WIDTH_CHARS, widest);
  const wanted = pick.span
    ? [pick.span]
    : spansWithin(text, pick.purpose === 'whole' ? text.length : Math.floor(width));
  const spans = earlier || pick.span ? mergedSpans([...(earlier?.spans ?? []), ...wanted], text.length) : wanted;
  return { purpose: pick.purpose, ...earlier, line, spans, shown: excerptOf(line, spans) };
}

/** What a pick would add, with the headings that its lines stand under. Gives undefined if that costs too much. */
function priced(
  pick: Pick,
  selection: Selection,
  budget: Budget,
  totalLines: number,
  affordable: number,
): { choices: Selection; cost: number } | undefined {
  const gapChars = gapCharsFor(totalLines);
  const choices: Selection = new Map();
  const isClosed = (number: number): number =>
    Number(number < 1 || number > totalLines || selection.has(number) || choices.has(number));
  let cost = pick.tally ? tallyMarker(pick.tally).length + 1 : 0;
  let added = 0;
  const add = (line: Line, how: Pick): void => {
    const earlier = choices.get(line.number) ?? selection.get(line.number);
    const choice = choiceOf(line, how, budget, earlier);
    const newGaps = 1 - isClosed(line.number - 1) - isClosed(line.number + 1);
    cost += choice.shown.length - (earlier ? earlier.shown.length : -1 - newGaps * gapChars);
    if (!earlier) added++;
    choices.set(line.number, choice);
  };
  for (const line of pick.lines) {
    add(line, pick);
    for (let above = line.parent; above && !isClosed(above.number); above = above.parent) {
      add(above, { purpose: pick.purpose, lines: [], width: HEADING_WIDTH_CHARS });
    }
    if (cost > affordable + gapChars) return undefined;
  }
  return cost <= affordable && selection.size + added <= (budget.lines ?? totalLines) ? { choices, cost } : undefined;
}

export function gapCharsFor(totalLines: number): number {
  return 2 * String(totalLines).length + 4;
}

/** Takes the picks in order, passing over each one that its allowance or the whole budget cannot pay for. */
export function select(picks: readonly Pick[], budget: Budget, totalLines: number): Selection {
  const selection: Selection = new Map();
  const allowances = { ...budget.allowances };
  const taken = new Set<Pick>();
  let spent = gapCharsFor(totalLines);
  for (const pick of picks) {
    const limit = pick.purpose === 'around' ? Math.min(budget.chars, budget.aroundToChars ?? 0) : budget.chars;
    const allowance = allowances[pick.purpose] ?? limit;
    const affordable = Math.min(limit - spent, allowance);
    if (affordable <= 0 || (pick.needs && !taken.has(pick.needs))) continue;
    const offer = priced(pick, selection, budget, totalLines, affordable);
    if (!offer) continue;
    for (const [number, choice] of offer.choices) selection.set(number, choice);
    const counted = pick.tally && selection.get(pick.tally.line.number);
    if (counted) counted.tally ??= pick.tally;
    taken.add(pick);
    spent += offer.cost;
    allowances[pick.purpose] = allowance - offer.cost;
  }
  return selection;
}

/** The chosen lines in order, each with its count if it has one, and a marker for each run of lines between them. */
export function withGaps(choices: readonly Choice[], totalLines: number, marker: typeof gapMarker): string[] {
  const rows: string[] = [];
  let next = 1;
  for (const { line, shown, tally } of choices.toSorted((a, b) => a.line.number - b.line.number)) {
    if (line.number > next) rows.push(marker(next, line.number - 1));
    rows.push(shown);
    if (tally) rows.push(tallyMarker(tally));
    next = line.number + 1;
  }
  return next <= totalLines ? [...rows, marker(next, totalLines)] : rows;
}
