import { clipped } from '../core/lines.ts';
import { groupedBy } from '../core/lists.ts';
import type { ReduceRequest, Reduction } from '../core/reduction.ts';
import { budgetFor, type Tuning } from './budget.ts';
import { charsIn, isBlank, type Line, shownText } from './line.ts';
import { inTurns } from './lists.ts';
import type { Rule } from './log/classify.ts';
import { type Hints, MAX_PICKS, type Pick, type Plan, PURPOSES, type Purpose, picksOf } from './plan.ts';
import { readLines } from './read-lines.ts';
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
const CLOSING_LINES = 100;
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
  return plans.reduce((sum, plan) => sum + charsIn(plan.lines), 0);
}

/** Every section gets its turn at each purpose, so that a long first section cannot starve the rest. */
function inOrderOfNeed(lists: readonly (readonly Pick[])[]): Pick[] {
  const grouped = lists.map((picks) => groupedBy(picks, (pick) => pick.purpose));
  const turnsAt = (purpose: Purpose): Pick[][] => grouped.map((list) => list.get(purpose) ?? []);
  return PURPOSES.flatMap((purpose) => inTurns(turnsAt(purpose), 2 * MAX_PICKS));
}

function lastLinePicks(lines: readonly Line[], plans: readonly Plan[]): Pick[] {
  const last = lines.findLast((line) => !isBlank(line));
  if (!last || plans.at(-1)?.picks.some((pick) => pick.purpose === 'last')) return [];
  return picksOf('last', [last]);
}

function without(hidden: Iterable<Line>, lines: readonly Line[]): Line[] {
  const hiddenSet = new Set(hidden);
  hiddenSet.delete(lines.findLast((line) => !isBlank(line)) as Line);
  for (const line of lines.toReversed()) {
    if (line.parent && !hiddenSet.has(line) && !isBlank(line)) hiddenSet.delete(line.parent);
  }
  return lines.filter((line) => !hiddenSet.has(line));
}

function wholeLines(lines: readonly Line[]): Selection {
  return new Map(lines.map((line) => [line.number, wholeLine(line)]));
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
function fitted(
  picks: Pick[],
  budget: Budget,
  output: Planned,
  plans: readonly Plan[],
  hints: Hints,
): Draft | undefined {
  const room = budget.chars;
  const forLabels = plans.reduce((sum, plan) => sum + (plan.labelChars ?? 0), 0);
  let chars = room - Math.min(forLabels + room * REMARK_SHARE, room * 0.9);
  for (let attempt = 1; attempt <= MAX_FITTING_ATTEMPTS && chars > 0; attempt++) {
    const described = attempt < MAX_FITTING_ATTEMPTS - 1 ? plans : [];
    const selection = select(picks, { ...budget, chars }, output.totalLines);
    closeSmallGaps(output, selection, chars, budget.lines);
    const body = render(described, selection, output, hints, room);
    if (body.length <= room) return { selection, body, forms: [...new Set(plans.flatMap((plan) => plan.form ?? []))] };
    chars -= Math.min(chars / 3, attempt * (body.length - room + (attempt * room) / 100));
  }
  return undefined;
}

/** These lines and no fewer, if they fit. */
function allOf(kept: readonly Line[], output: Planned, plans: readonly Plan[], hints: Hints): Draft | undefined {
  const { totalChars: room = hints.maxChars } = hints;
  const selection = wholeLines(kept);
  closeSmallGaps(output, selection, 0);
  const body = render(plans, selection, output, hints, room);
  return body.length <= room ? { selection, body } : undefined;
}

function draftFor(output: Planned, hints: Hints, tuning: Tuning): Draft | undefined {
  const { lines, plans } = output;
  const { depth, isOptional, maxChars, totalChars: ceiling = maxChars, wholeAnswerChars = 0 } = hints;
  if (depth === 'tidy') {
    // A skimmed output may have distinct lines that were never read.
    if (lines.length < output.totalLines) return undefined;
    const selection = wholeLines(without(repeatedLines(plans), lines));
    return { selection, body: render([], selection, output, hints, maxChars) };
  }
  const whole = wholeAnswers(plans, hints);
  const others = plans.filter((plan) => !whole.includes(plan));
  if (depth === 'denoise' || others.length === 0) {
    const noise = others.flatMap((plan) => [...(plan.noise?.() ?? [])]);
    const isIntact = isOptional && noise.length === 0 && charsIn(lines) > wholeAnswerChars * MOSTLY_REDRAWN_SHARE;
    return isIntact ? undefined : allOf(without(noise, lines), output, others, hints);
  }
  if (totalChars(whole) > ceiling * MAX_WHOLE_SHARE) return undefined;
  const picks = inOrderOfNeed([
    lastLinePicks(lines, others),
    whole.map(({ lines }): Pick => ({ purpose: 'whole', lines })),
    ...others.map((plan) => plan.picks),
  ]);
  const hasCauses = picks.some(({ purpose }) => purpose === 'causes' || purpose === 'names');
  const closing = lines.slice(-CLOSING_LINES);
  const budget = budgetFor(tuning, {
    inputChars: totalChars(others),
    prefixFactor: charsIn(closing) / closing.reduce((sum, line) => sum + shownText(line).length + 1, 0),
    roomChars: Math.min(maxChars + totalChars(whole), ceiling),
    maxLines: hints.maxLines,
    exitCode: hints.exitCode,
    hasCauses,
  });
  return fitted(picks, budget, output, others, hints);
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
  if (plans.length === 1) return plans[0]?.rule;
  const sized = (failing.length > 0 ? failing : plans).map((plan) => ({ plan, chars: charsIn(plan.lines) }));
  return sized.sort((a, b) => b.chars - a.chars)[0]?.plan.rule;
}

/** Selects lines of an output; it never rewords one. Gives undefined when the output should stay whole. */
export function reduce({ text, ...hints }: ReduceRequest, rules: readonly Rule[], tuning: Tuning): Outcome | undefined {
  const prefixes = rules.flatMap((rule) => rule.prefix ?? []);
  const output = planSections(readLines(text, prefixes), hints, rules);
  const { plans } = output;
  const rule = leadingRule(plans);
  if (rule === undefined) return undefined;
  const draft = draftFor(output, hints, tuning);
  if (!draft || draft.selection.size === 0 || draft.body.length >= text.trimEnd().length) return undefined;
  const { selection } = draft;
  const partly = [...selection.values()].filter(
    ({ line, spans }) => spans.reduce((sum, { start, end }) => sum + end - start, 0) < shownText(line).length,
  );
  const counts = { shownLines: selection.size, clippedLines: partly.length, totalLines: output.totalLines };
  return { ...draft, ...counts, plans, rule, keyLines: keyLinesOf(plans, selection, tuning.keyLines) };
}
