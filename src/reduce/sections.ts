import { linkToHeadings } from './headings.ts';
import { charsIn, copiesOf, type Line } from './line.ts';
import { planLog } from './log/plan-log.ts';
import { hasTestTotals, isRunLine, readLog, readsAsLog } from './log/read-log.ts';
import { labelTest, type Part, type Program, partsOf } from './parts.ts';
import type { Hints, Plan, Shape } from './plan.ts';
import { type Output, readLines } from './read-lines.ts';
import { diff } from './shapes/diff.ts';
import { history } from './shapes/history.ts';
import { hits, isSearch } from './shapes/hits.ts';
import { json } from './shapes/json.ts';
import { listing } from './shapes/listing.ts';
import { page } from './shapes/page.ts';
import { jsonLog, table } from './shapes/records.ts';
import { snapshot } from './shapes/snapshot.ts';
import { isWrittenText, planText } from './shapes/text.ts';
import { tree } from './shapes/tree.ts';

/** Shapes that open with a mark of their own, and shapes that are a run of like lines. */
const MARKED_SHAPES: readonly Shape[] = [history, diff, page, snapshot, jsonLog, json];
const RUN_SHAPES: readonly Shape[] = [hits, listing, tree, table];
/** Deep into a long log, runs are looked for only every so many lines, as each look costs several patterns. */
const LONG_LOG_LINES = 2000;
const LONG_LOG_STRIDE = 16;
/** An output in more pieces than this is no series of documents, and the rest of it is read as text. */
const MAX_SECTIONS = 24;
/** Shorter stretches, such as the diff in an assertion's message, belong to the text around them. */
const MIN_SECTION_LINES = 20;
const MIN_SECTION_CHARS = 2000;
/** The lists and tables that a run prints on its way belong to its log, unless they are most of it. */
const MIN_SHAPED_SHARE = 0.6;

function isSubstantial(lines: readonly Line[], start: number, end: number): boolean {
  if (end - start >= Math.min(MIN_SECTION_LINES, lines.length * 0.7)) return true;
  return lines.slice(start, end).some(({ text }) => text.length >= MIN_SECTION_CHARS);
}

/** Finds the stretches that have a shape. A shape is not asked again about lines that it has already walked. */
function shapedSections(lines: readonly Line[], hints: Hints): Plan[] {
  const plans: Plan[] = [];
  const searches = [...MARKED_SHAPES, ...RUN_SHAPES].map((shape) => ({ shape, resumeAt: 0 }));
  let logStart = 0;
  for (let start = 0; start < lines.length && plans.length < MAX_SECTIONS; start++) {
    for (const search of searches) {
      if (start < search.resumeAt) continue;
      const end = search.shape.extent(lines, start, hints);
      search.resumeAt =
        end + (start - logStart > LONG_LOG_LINES && RUN_SHAPES.includes(search.shape) ? LONG_LOG_STRIDE : 0);
      const isSection = end > start && isSubstantial(lines, start, end);
      const plan = isSection ? search.shape.plan(copiesOf(lines.slice(start, end)), hints) : undefined;
      if (!plan) continue;
      plans.push(plan);
      logStart = end;
      start = end - 1;
      break;
    }
  }
  return plans;
}

function outside(shaped: readonly Plan[], lines: readonly Line[]): readonly Line[] {
  const spans = shaped.map((plan) => [plan.lines[0]?.number ?? 0, plan.lines.at(-1)?.number ?? 0] as const);
  return lines.filter(({ number }) => !spans.some(([first, last]) => number >= first && number <= last));
}

function plannedLines(plans: readonly Plan[]): Line[] {
  return plans.flatMap((plan) => plan.lines).sort((a, b) => a.number - b.number);
}

function isAnswer(program: Program | undefined): boolean {
  return program?.prints === 'answer';
}

/** With no label between them, the answers that come before and after a run end where its own lines begin. */
function splitAroundRun(part: Part, hints: Hints): Part[] {
  const { lines, programs } = part;
  const first = programs.findIndex((program) => !isAnswer(program));
  if (first < 0 || !programs.some(isAnswer)) return [part];
  const last = programs.findLastIndex((program) => !isAnswer(program));
  const read = readLog(lines, hints).lines;
  const start = first > 0 ? read.findIndex(isRunLine) : 0;
  const end = last < programs.length - 1 ? read.findLastIndex(isRunLine) + 1 : lines.length;
  if (start < 0 || end <= start) return [part];
  return [
    { lines: lines.slice(0, start), programs: programs.slice(0, first) },
    // The cut is a guess, so the run's part is still told that it may hold an answer.
    { lines: lines.slice(start, end), programs },
    { lines: lines.slice(end), programs: programs.slice(last + 1) },
  ].filter((each) => each.lines.length > 0);
}

function planPart({ lines, programs }: Part, hints: Hints, isSkimmed: boolean): Plan[] {
  const holdsAnswer = programs.some(isAnswer);
  const isAllAnswer = holdsAnswer && programs.every(isAnswer);
  const isAllLog = programs.length > 0 && programs.every(({ prints }) => prints === 'log');
  const chars = charsIn(lines);
  const shaped = isSkimmed ? [] : shapedSections(lines, hints);
  const rest = outside(shaped, lines);
  if (rest.length === 0) return shaped;

  const log = readLog(rest, hints);
  const isSmall = chars <= (hints.wholeAnswerChars ?? 0) + 1;
  const isWanted = isAllAnswer && (isSmall || isSearch(hints));
  const isRun = (isAllLog && log.lines.some(isRunLine)) || (!isAllAnswer && hasTestTotals(log.lines));
  const isLog = isRun || (!isWanted && !isWrittenText(log.lines, hints) && (isAllLog || readsAsLog(log.lines, hints)));
  if (!isLog) return [...shaped, planText(log, hints)];
  const isAskedFor = !isAllAnswer && (holdsAnswer || programs.some(({ isBounded }) => isBounded));
  if (holdsAnswer || charsIn(rest) <= chars * (1 - MIN_SHAPED_SHARE)) {
    return [...shaped, planLog(log, isAskedFor)];
  }
  return [planLog(shaped.length > 0 ? readLog(lines, hints) : log, isAskedFor)];
}

/** An output with its plans, and its lines as they have marked them. */
export interface Planned extends Output<Line> {
  plans: Plan[];
  hints: Hints;
}

/** Splits an output into stretches by its command and its content, and plans each as an answer or as a log. */
export function planSections(text: string, hints: Hints): Planned {
  const { lines, totalLines } = readLines(text, hints.rules);
  const { steps = [] } = hints;
  const isLabel = labelTest(steps);
  const parts = partsOf(lines, steps).flatMap((part) => splitAroundRun(part, hints));
  const plans = parts.flatMap((part) => {
    const ofPart = planPart(part, hints, lines.length < totalLines);
    linkToHeadings(plannedLines(ofPart), isLabel);
    return ofPart;
  });
  plans.sort((a, b) => (a.lines.at(-1)?.number ?? 0) - (b.lines.at(-1)?.number ?? 0));
  return { plans, lines: plannedLines(plans), totalLines, hints };
}

const MIN_REPEATED_LINES = 4;

function repeatsIn(lines: readonly Line[]): Line[] {
  const seen = new Set<string>();
  const runs: Line[][] = [[]];
  for (const line of lines) {
    if (seen.has(line.prefix + line.text)) runs.at(-1)?.push(line);
    else if (runs.at(-1)?.length) runs.push([]);
    seen.add(line.prefix + line.text);
  }
  return runs.filter((run) => run.length >= MIN_REPEATED_LINES).flat();
}

/** The runs of lines that only repeat earlier ones. In source text, diffs and data a repeat has meaning, and stays. */
export function repeatedLines(plans: readonly Plan[]): Line[] {
  return plans.flatMap((plan) => (plan.noise ? repeatsIn(plan.lines) : []));
}
