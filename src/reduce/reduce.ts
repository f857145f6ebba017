import type { Settings } from '../config/schema.ts';
import { clipped } from '../core/lines.ts';
import { groupedBy, total } from '../core/lists.ts';
import type { ReduceRequest, Reduction } from '../core/reduction.ts';
import { budgetFor } from './budget.ts';
import { withHeadings } from './headings.ts';
import { charsIn, isBlank, type Line, shownText } from './line.ts';
import { inTurns } from './lists.ts';
import type { Rule } from './log/classify.ts';
import { type Hints, MAX_PICKS, type Pick, type Plan, PURPOSES, type Purpose, picksOf } from './plan.ts';
import { closeSmallGaps, render } from './render.ts';
import { type Planned, planSections, repeatedLines } from './sections.ts';
import { type Budget, type Selection, select, wholeLine } from './select.ts';

const REMARK_SHARE = 0.02;
const MAX_FITTING_ATTEMPTS = 6;
/** Whole answers may take this much of the room. */
const MAX_WHOLE_SHARE = 0.9;
/** An answer that would arrive whole loses its colour and redraws only if no more than this is left of it. */
const MOSTLY_REDRAWN_SHARE = 0.25;
const KEY_PURPOSES: readonly Purpose[] = [
  'causes',
  'names',
  'totals',
  'differs',
  'odd',
  'warnings',
  'last',
  'outline',
  'rare',
  'head',
  'body',
];
const KEY_LINE_CHARS = 200;

/** A reduction, with what `reduce --explain` tells of it. */
export interface Outcome extends Reduction {
  plans: readonly Plan[];
  selection: Selection;
}

interface Draft {
  selection: Selection;
  body: string;
  forms?: string[];
}

function totalChars(plans: readonly Plan[]): number {
  return total(plans, (plan) => charsIn(plan.lines));
}

/** Every section gets its turn at each purpose, so that a long first section cannot starve the rest. */
function inOrderOfNeed(lists: readonly (readonly Pick[])[]): Pick[] {
  const grouped = lists.map((picks) => groupedBy(picks, (pick) => pick.purpose));
  const turnsAt = (purpose: Purpose): Pick[][] => grouped.map((list) => list.get(purpose) ?? []);
  return PURPOSES.flatMap((purpose) => inTurns(turnsAt(purpose), 2 * MAX_PICKS));
}

function lastLinePicks({ lines, plans }: Planned): Pick[] {
  const last = lines.findLast((line) => !isBlank(line));
  if (!last || plans.at(-1)?.picks.some((pick) => pick.purpose === 'last')) return [];
  return picksOf('last', [last]);
}

/** The lines that are not hidden, whole. The last line stays, and so does a heading above one that stays. */
function allBut(hidden: Iterable<Line>, lines: readonly Line[]): Selection {
  const hiddenSet = new Set(hidden);
  hiddenSet.delete(lines.findLast((line) => !isBlank(line)) as Line);
  const needed = withHeadings(lines.filter((line) => !hiddenSet.has(line) && !isBlank(line)));
  const kept = lines.filter((line) => !hiddenSet.has(line) || needed.has(line.number));
  return new Map(kept.map((line) => [line.number, wholeLine(line)]));
}

/** The answers that are shown whole: all of them if together they are small enough, or else small ones beside larger. */
function wholeAnswers(plans: readonly Plan[], { wholeAnswerChars = 0, maxChars, maxLines }: Hints): Plan[] {
  const answers = plans.filter((plan) => !plan.noise);
  if (totalChars(answers) <= wholeAnswerChars + 1) return answers;
  return plans.length === 1 || maxLines
    ? []
    : answers.filter(({ lines }) => charsIn(lines) < maxChars / (2 * plans.length));
}

/** Remarks and labels are known only once lines are chosen, so a draft that runs over is chosen again with less room. */
function fitted(picks: Pick[], budget: Budget, output: Planned): Draft | undefined {
  const { plans } = output;
  const room = budget.chars;
  const forLabels = total(plans, (plan) => plan.labelChars ?? 0);
  let chars = room - Math.min(forLabels + room * REMARK_SHARE, room * 0.9);
  for (let attempt = 1; attempt <= MAX_FITTING_ATTEMPTS && chars > 0; attempt++) {
    const described = attempt < MAX_FITTING_ATTEMPTS - 1 ? plans : [];
    const selection = select(picks, { ...budget, chars }, output.totalLines);
    closeSmallGaps(output, selection, chars, budget.lines);
    const body = render({ ...output, plans: described }, selection, room);
    if (body.length <= room) return { selection, body, forms: [...new Set(plans.flatMap((plan) => plan.form ?? []))] };
    chars -= Math.min(chars / 3, attempt * (body.length - room + (attempt * room) / 100));
  }
  return undefined;
}

/** All but the noise, if that fits. */
function denoised(output: Planned): Draft | undefined {
  const { isOptional, maxChars, totalChars: room = maxChars, wholeAnswerChars = 0 } = output.hints;
  const noise = output.plans.flatMap((plan) => [...(plan.noise?.() ?? [])]);
  const isIntact = noise.length === 0 && charsIn(output.lines) > wholeAnswerChars * MOSTLY_REDRAWN_SHARE;
  if (isOptional && isIntact) return undefined;
  const selection = allBut(noise, output.lines);
  closeSmallGaps(output, selection, 0);
  const body = render(output, selection, room);
  return body.length <= room ? { selection, body } : undefined;
}

function draftFor(output: Planned, settings: Settings): Draft | undefined {
  const { lines, plans, hints } = output;
  const { depth, maxChars, totalChars: ceiling = maxChars } = hints;
  if (depth === 'tidy') {
    // A skimmed output may have distinct lines that were never read.
    if (lines.length < output.totalLines) return undefined;
    const selection = allBut(repeatedLines(plans), lines);
    return { selection, body: render({ ...output, plans: [] }, selection, maxChars) };
  }
  const whole = wholeAnswers(plans, hints);
  const rest = { ...output, plans: plans.filter((plan) => !whole.includes(plan)) };
  if (depth === 'denoise' || rest.plans.length === 0) return denoised(rest);
  if (totalChars(whole) > ceiling * MAX_WHOLE_SHARE) return undefined;
  const picks = inOrderOfNeed([
    lastLinePicks(rest),
    whole.map(({ lines }): Pick => ({ purpose: 'whole', lines })),
    ...rest.plans.map((plan) => plan.picks),
  ]);
  return fitted(picks, budgetFor(rest, totalChars(whole), settings), rest);
}

function keyLinesOf(plans: readonly Plan[], selection: Selection, count: number): string[] {
  const picks = plans.flatMap((plan) => plan.picks);
  const linesFor = (purpose: Purpose): Line[] =>
    picks
      .filter((pick) => pick.purpose === purpose)
      .slice(0, count)
      .flatMap((pick) => pick.lines.slice(0, 2))
      .slice(0, Math.ceil(count * 0.6));
  const texts = KEY_PURPOSES.flatMap(linesFor).map((line) =>
    clipped(selection.get(line.number)?.shown ?? '', KEY_LINE_CHARS),
  );
  return [...new Set(texts)].filter((text) => /\w|[^ -~]{2}/.test(text)).slice(0, count);
}

/** The rule of the largest section, or of the one that found failures. */
function leadingRule(plans: readonly Plan[]): string | undefined {
  const failing = plans.filter((plan) => plan.picks.some((pick) => pick.purpose === 'causes'));
  const sized = (failing.length > 0 ? failing : plans).map((plan) => ({ plan, chars: charsIn(plan.lines) }));
  return sized.sort((a, b) => b.chars - a.chars)[0]?.plan.rule;
}

/** Selects lines of an output; it never rewords one. Gives undefined when the output should stay whole. */
export function reduce(
  { text, ...hints }: ReduceRequest,
  rules: readonly Rule[],
  settings: Settings,
): Outcome | undefined {
  const output = planSections(text, { ...hints, rules });
  const { plans } = output;
  const rule = leadingRule(plans);
  if (rule === undefined) return undefined;
  const draft = draftFor(output, settings);
  if (!draft || draft.selection.size === 0 || draft.body.length >= text.trimEnd().length) return undefined;
  const { selection } = draft;
  const partly = [...selection.values()].filter(
    ({ line, spans }) => total(spans, ({ start, end }) => end - start) < shownText(line).length,
  );
  const counts = { shownLines: selection.size, clippedLines: partly.length, totalLines: output.totalLines };
  return { ...draft, ...counts, plans, rule, keyLines: keyLinesOf(plans, selection, settings.summaryLineBudget) };
}
