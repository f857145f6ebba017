import * as z from 'zod/mini';
import { parseUserJson } from '../../config/user-file.ts';
import { UserError } from '../../core/user-error.ts';
import { type Estimate, estimateTask, type LoggedTask } from './estimate.ts';
import { TASK_KINDS, type TaskKind, taskKind } from './task-kinds.ts';

/** The JSON of `spillway plan`. Every task is charged its recommended budget, margin included. */
export interface Plan {
  budget: number;
  /** What fits, all together, in the order to do it. */
  tasks: Estimate[];
  deferred: Estimate[];
  planned_tokens: number;
  remaining: number;
}

const TASKS_EXAMPLE = '[{"category":"code","subcategory":"bug_fix"}]';

export function parseTasks(text: string, place: string): TaskKind[] {
  const schema = z.array(z.object({ category: z.string(), subcategory: z.optional(z.string()) }));
  const { data } = z.safeParse(schema, parseUserJson(text, place));
  if (!data) throw new UserError(`${place} must be a list of tasks, such as '${TASKS_EXAMPLE}'.`);
  return data.map(({ category, subcategory }) => taskKind(category, subcategory));
}

/** Takes each wanted task in turn if it still fits. With none named, it tries every kind once, largest first. */
export function planTasks(budget: number, log: readonly LoggedTask[], wanted?: readonly TaskKind[]): Plan {
  const estimates = (wanted ?? TASK_KINDS).map((kind) => estimateTask(kind, log));
  if (!wanted) estimates.sort((a, b) => b.recommended_budget - a.recommended_budget);
  const [tasks, deferred]: [Estimate[], Estimate[]] = [[], []];
  let remaining = budget;
  for (const estimate of estimates) {
    const fits = estimate.recommended_budget <= remaining;
    (fits ? tasks : deferred).push(estimate);
    if (fits) remaining -= estimate.recommended_budget;
  }
  return { budget, tasks, deferred, planned_tokens: budget - remaining, remaining };
}
