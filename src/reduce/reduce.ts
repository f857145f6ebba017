import { clipped } from '../core/lines.ts';
import { groupedBy } from '../core/lists.ts';
import type { ReduceRequest, Reduction } from '../core/reduction.ts';
import { budgetFor, type Tuning } from './budget.ts';
import { charsIn, isBlank, type Line } from './line.ts';
import { inTurns } from './lists.ts';
import type { Rule } from './log/classify.ts';
import { type Hints, MAX_PICKS, type Pick, type Plan, PURSES, type Purse, picksOf } from './plan.ts';
import { type Output, readLines } from './read-lines.ts';
import { closeSmallGaps, render } from './render.ts';
import { planSections } from './sections.ts';
import { type Budget, type Selection, select, wholeLine } from './select.ts';
import { repeatedLines } from './tidy.ts';

/** After this much widening, outputs of modest size are left alone. */
const WIDENING_TO_STAND_ASIDE = 2;
const MAX_FITTING_ATTEMPTS = 5;
const KEY_PURSES: readonly Purse[] = ['names', 'totals', 'odd', 'failures', 'warnings', 'ending', 'rare', 'head'];
const KEY_LINE_CHARS = 200;

/** A reduction, with what `reduce --explain` tells of it. */
export interface Outcome extends Reduction {
  plans: readonly Plan[];
  selection: Selection;
}

interface Draft {
  selection: Selection;
  body: string;
}

/** Every section gets its turn at each purse, so that a long first section cannot starve the rest. */
function inOrderOfNeed(plans: readonly Plan[], extra: readonly Pick[]): Pick[] {
  const lists = [extra, ...plans.map((plan) => plan.picks)].map((picks) => groupedBy(picks, (pick) => pick.purse));
  const turnsAt = (purse: Purse): Pick[][] => lists.map((list) => list.get(purse) ?? []);
  return PURSES.flatMap((purse) => inTurns(turnsAt(purse), MAX_PICKS));
}

function endingOf(lines: readonly Line[], plans: readonly Plan[]): Pick[] {
  const last = lines.findLast((line) => !isBlank(line));
  const isPlanned = plans.at(-1)?.picks.some((pick) => pick.purse === 'ending');
  return last && !isPlanned ? picksOf('ending', [last]) : [];
}

function without(hidden: Iterable<Line>, lines: readonly Line[]): Line[] {
  const hiddenSet = new Set(hidden);
  const last = lines.findLast((line) => !isBlank(line));
  return lines.filter((line) => line === last || !hiddenSet.has(line));
}

function drafted(selection: Selection, output: Output, plans: readonly Plan[], hints: Hints): Draft {
  closeSmallGaps(output.lines, selection, hints.maxLines ?? Number.POSITIVE_INFINITY);
  return { selection, body: render(plans, selection, output, hints.maxChars) };
}

/** Remarks and labels are known only once lines are chosen, so a draft that runs over is chosen again with less room. */
function fitted(
  picks: readonly Pick[],
  budget: Budget,
  output: Output,
  plans: Plan[],
  hints: Hints,
): Draft | undefined {
  let { chars } = budget;
  for (let attempt = 1; attempt <= MAX_FITTING_ATTEMPTS && chars > 0; attempt++) {
    const described = attempt < MAX_FITTING_ATTEMPTS - 1 ? plans : [];
    const draft = drafted(select(picks, { ...budget, chars }, output.totalLines), output, described, hints);
    if (draft.body.length <= hints.maxChars) return draft;
    chars -= Math.min(chars / 3, attempt * (draft.body.length - hints.maxChars + 20));
  }
  return undefined;
}

function draftFor(output: Output, plans: Plan[], hints: Hints, tuning: Tuning, widening: number): Draft | undefined {
  const { lines } = output;
  const whole = (kept: readonly Line[]): Selection =>
    new Map(kept.map((line) => [line.number, wholeLine(line, 'body')]));
  if (hints.depth === 'tidy') {
    // A skimmed output may have distinct lines that were never read.
    if (lines.length < output.totalLines) return undefined;
    return drafted(whole(without(repeatedLines(plans), lines)), output, [], hints);
  }

  let spare: readonly Line[] = widening > 1 ? inTurns([lines, lines.slice(-MAX_PICKS).reverse()], MAX_PICKS) : [];
  if (hints.depth === 'denoise') {
    if (plans.some((plan) => plan.staysWhole)) return undefined;
    const noise = widening < WIDENING_TO_STAND_ASIDE ? plans.flatMap((plan) => [...(plan.noise?.() ?? [])]) : [];
    spare = without(noise, lines);
    const draft = spare.length <= (hints.maxLines ?? spare.length) && drafted(whole(spare), output, plans, hints);
    if (draft && draft.body.length <= hints.maxChars) return draft;
  }
  const wanted = inOrderOfNeed(plans, [...endingOf(lines, plans), ...picksOf('filler', spare)]);
  // Under a line cap most lines are shown, so none stands for others.
  const picks = hints.depth === 'denoise' ? wanted.map((pick) => ({ ...pick, alike: undefined })) : wanted;
  const hasFailures = picks.some((pick) => pick.purse === 'failures');
  const budget = budgetFor(hints, tuning, { inputChars: charsIn(lines), hasFailures, widening });
  return fitted(picks, budget, output, plans, hints);
}

function keyLinesOf(plans: readonly Plan[], selection: Selection, count: number): string[] {
  const picks = plans.flatMap((plan) => plan.picks);
  const linesFor = (purse: Purse): Line[] =>
    picks
      .filter((pick) => pick.purse === purse)
      .slice(0, Math.ceil(count * 0.6))
      .flatMap((pick) => (purse === 'names' ? pick.lines.slice(-1) : pick.lines.slice(0, 3)));
  const texts = KEY_PURSES.flatMap(linesFor).map((line) =>
    clipped(selection.get(line.number)?.shown ?? '', KEY_LINE_CHARS),
  );
  return [...new Set(texts)].filter((text) => /\w|[^ -~]{2}/.test(text)).slice(0, count);
}

/** The rule of the largest section, or of the one that found failures. */
function leadingRule(plans: readonly Plan[]): string | undefined {
  const failing = plans.filter((plan) => plan.picks.some((pick) => pick.purse === 'failures'));
  const sized = (failing.length > 0 ? failing : plans).map((plan) => ({ plan, chars: charsIn(plan.lines) }));
  return sized.sort((a, b) => b.chars - a.chars)[0]?.plan.rule;
}

/** Selects lines of an output; it never rewords one. Gives undefined when the output should stay whole. */
export function reduce({ text, ...hints }: ReduceRequest, rules: readonly Rule[], tuning: Tuning): Outcome | undefined {
  const output = readLines(
    text,
    rules.flatMap((rule) => rule.prefix ?? []),
  );
  const plans = planSections(output, hints, rules);
  const rule = leadingRule(plans);
  if (rule === undefined) return undefined;
  const widening = tuning.wideningOf(rule);
  const isSpared = hints.isOptional && (widening >= WIDENING_TO_STAND_ASIDE || plans.some((plan) => plan.staysWhole));
  const draft = draftFor(output, plans, isSpared ? { ...hints, depth: 'denoise' } : hints, tuning, widening);
  if (!draft || draft.selection.size === 0 || draft.body.length >= text.trimEnd().length) return undefined;
  const keyLines = keyLinesOf(plans, draft.selection, tuning.keyLines);
  return { ...draft, plans, rule, keyLines, shownLines: draft.selection.size, totalLines: output.totalLines };
}
