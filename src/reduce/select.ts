import { excerptOf, mergedSpans, spansWithin } from './excerpt.ts';
import type { Line, Span } from './line.ts';
import { alikeMarker } from './markers.ts';
import type { Pick, Purse } from './plan.ts';

const DEFAULT_WIDTH_CHARS = 400;

/** A line that made it into the preview. */
export interface Choice {
  line: Line;
  spans: Span[];
  shown: string;
  purse: Purse;
  alike?: number;
}

/** By line number, in the order of choosing. */
export type Selection = Map<number, Choice>;

export interface Budget {
  chars: number;
  lines: number;
  purses: Record<Purse, number>;
  /** How many times wider than usual a line may be. */
  widening: number;
}

export function wholeLine(line: Line, purse: Purse): Choice {
  const spans = [{ start: 0, end: line.text.length }];
  return { line, spans, shown: excerptOf(line, spans), purse };
}

function choiceOf(line: Line, pick: Pick, budget: Budget, earlier: Choice | undefined): Choice {
  const width = Math.min((pick.width ?? DEFAULT_WIDTH_CHARS) * budget.widening, budget.chars / 3);
  const wanted = pick.span ? [pick.span] : spansWithin(line.text, Math.floor(width));
  const spans = earlier || pick.span ? mergedSpans([...(earlier?.spans ?? []), ...wanted], line.text.length) : wanted;
  return { line, spans, shown: excerptOf(line, spans), purse: earlier?.purse ?? pick.purse, alike: earlier?.alike };
}

/** Takes the picks in order, passing over each one that its purse or the whole budget cannot pay for. */
export function select(picks: readonly Pick[], budget: Budget, totalLines: number): Selection {
  const selection: Selection = new Map();
  const purses = { ...budget.purses };
  const gapChars = 2 * String(totalLines).length + 4;
  let room = budget.chars - gapChars;
  for (const pick of picks) {
    const affordable = Math.min(room, purses[pick.purse]);
    if (affordable <= 0 || (pick.continues && !selection.has((pick.lines[0]?.number ?? 0) - 1))) continue;
    const choices = new Map<number, Choice>();
    const isClosed = (number: number): number =>
      Number(number < 1 || number > totalLines || selection.has(number) || choices.has(number));
    let cost = pick.alike ? alikeMarker(pick.alike).length + 1 : 0;
    let added = 0;
    for (const line of pick.lines) {
      const earlier = choices.get(line.number) ?? selection.get(line.number);
      const choice = choiceOf(line, pick, budget, earlier);
      const newGaps = 1 - isClosed(line.number - 1) - isClosed(line.number + 1);
      cost += choice.shown.length - (earlier ? earlier.shown.length : -1 - newGaps * gapChars);
      if (!earlier) added++;
      choices.set(line.number, choice);
      if (cost > affordable + gapChars) break;
    }
    if (cost > affordable || selection.size + added > budget.lines) continue;
    for (const [number, choice] of choices) selection.set(number, choice);
    const last = choices.get(pick.lines.at(-1)?.number ?? 0);
    if (pick.alike) for (const choice of choices.values()) choice.alike = choice === last ? pick.alike : undefined;
    room -= cost;
    purses[pick.purse] -= cost;
  }
  return selection;
}
