import type { Line } from './line.ts';
import type { Rule } from './log/classify.ts';
import { planLog } from './log/plan-log.ts';
import type { Hints, Plan, Shape } from './plan.ts';
import type { Output } from './read-lines.ts';
import { diff } from './shapes/diff.ts';
import { history } from './shapes/history.ts';
import { hits } from './shapes/hits.ts';
import { json } from './shapes/json.ts';
import { listing } from './shapes/listing.ts';
import { page } from './shapes/page.ts';
import { jsonLines, table } from './shapes/records.ts';
import { tree } from './shapes/tree.ts';

/** Shapes that open with a mark of their own, and shapes that are a run of like lines. */
const MARKED_SHAPES: readonly Shape[] = [history, diff, page, jsonLines, json];
const RUN_SHAPES: readonly Shape[] = [hits, listing, tree, table];
/** Deep into a long log, runs are looked for only every so many lines, as each look costs several patterns. */
const LONG_LOG_LINES = 2000;
const LONG_LOG_STRIDE = 16;
/** An output in more pieces than this is no series of documents, and the rest of it is read as a log. */
const MAX_SECTIONS = 24;
/** Shorter stretches, such as the diff in an assertion's message, belong to the text around them. */
const MIN_SECTION_LINES = 20;
const MIN_SECTION_CHARS = 2000;

function isSubstantial(lines: readonly Line[], start: number, end: number): boolean {
  if (end - start >= Math.min(MIN_SECTION_LINES, lines.length * 0.7)) return true;
  return lines.slice(start, end).some(({ text }) => text.length >= MIN_SECTION_CHARS);
}

/** Finds the stretches that have a shape. A shape is not asked again about lines that it has already walked. */
function shapedSections(lines: readonly Line[], hints: Hints): Plan[] {
  const plans: Plan[] = [];
  const searches = [...MARKED_SHAPES, ...RUN_SHAPES].map((shape) => ({
    shape,
    resumeAt: 0,
    isRun: RUN_SHAPES.includes(shape),
  }));
  let logStart = 0;
  for (let start = 0; start < lines.length && plans.length < MAX_SECTIONS; start++) {
    for (const search of searches) {
      if (start < search.resumeAt) continue;
      const end = search.shape.extent(lines, start, hints);
      search.resumeAt = end + (search.isRun && start - logStart > LONG_LOG_LINES ? LONG_LOG_STRIDE : 0);
      const isSection = end > start && isSubstantial(lines, start, end);
      const plan = isSection ? search.shape.plan(lines.slice(start, end), hints) : undefined;
      if (!plan) continue;
      plans.push(plan);
      logStart = end;
      start = end - 1;
      break;
    }
  }
  return plans;
}

/** Splits an output into stretches and plans each: by its shape where it has one, and otherwise as a log. */
export function planSections({ lines, totalLines }: Output, hints: Hints, rules: readonly Rule[]): Plan[] {
  const shaped = lines.length === totalLines ? shapedSections(lines, hints) : [];
  const plans: Plan[] = [];
  let next = 0;
  const planLogUpTo = (end: number): void => {
    if (end > next) plans.push(planLog(lines.slice(next, end), hints, rules));
  };
  for (const plan of shaped) {
    const start = (plan.lines[0]?.number ?? 1) - 1;
    planLogUpTo(start);
    plans.push(plan);
    next = start + plan.lines.length;
  }
  planLogUpTo(lines.length);
  return plans;
}
