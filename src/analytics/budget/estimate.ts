import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../../config/runtime.ts';
import { appendRecord, readLog } from '../../store/files.ts';
import { TASK_KINDS, type TaskKind, type Variance } from './task-kinds.ts';

const loggedTaskSchema = z.object({
  version: z.literal(1),
  at: z.number(),
  category: z.string(),
  subcategory: z.string(),
  tokens: z.number().check(z.gte(1)),
});

export type LoggedTask = z.infer<typeof loggedTaskSchema>;
type Range = Record<'p25' | 'median' | 'p75' | 'p95', number>;

/** The JSON of `spillway estimate`, in token-learn's field names. */
export interface Estimate {
  category: string;
  subcategory: string;
  estimated_tokens: number;
  recommended_budget: number;
  range: Range;
  variance: Variance;
  confidence: number;
  /** How many tasks of this kind are logged. */
  samples: number;
  source: 'default' | 'blended' | 'personal';
  default_source: string;
}

const MARGINS: Record<Variance, number> = { low: 0.15, medium: 0.35, high: 0.6 };

/** A default's range, as multiples of its median. The high one is that of token-learn's bug fix. */
const SPREADS: Record<Variance, Range> = {
  low: { p25: 0.8, median: 1, p75: 1.25, p95: 1.6 },
  medium: { p25: 0.6, median: 1, p75: 1.5, p95: 2.2 },
  high: { p25: 8 / 18, median: 1, p75: 32 / 18, p95: 55 / 18 },
};

const FEW_SAMPLES = 5;
const MANY_SAMPLES = 30;

/** How far the user's own tasks outweigh the default, and how far the result can be trusted. */
function trustIn(samples: number): { weight: number; confidence: number; source: Estimate['source'] } {
  if (samples < FEW_SAMPLES) return { weight: 0, confidence: 0.3, source: 'default' };
  if (samples >= MANY_SAMPLES) {
    const shortfall = MANY_SAMPLES / samples;
    return { weight: 1 - 0.05 * shortfall, confidence: 0.95 - 0.15 * shortfall, source: 'personal' };
  }
  const progress = (samples - FEW_SAMPLES) / (MANY_SAMPLES - FEW_SAMPLES);
  return { weight: 0.4 + 0.55 * progress, confidence: 0.4 + 0.4 * progress, source: 'blended' };
}

function quantile(sorted: readonly number[], share: number): number {
  const position = (sorted.length - 1) * share;
  const [below = 0, above = 0] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return below + (above - below) * (position % 1);
}

function originOfDefault(kind: TaskKind): string {
  if (!TASK_KINDS.includes(kind)) return 'the guess for "other", as this kind is not listed';
  return kind.subcategory === 'bug_fix' ? "token-learn's published figure" : 'a guess, scaled from that for a bug fix';
}

export function estimateTask(kind: TaskKind, log: readonly LoggedTask[]): Estimate {
  const { category, subcategory, defaultTokens, variance } = kind;
  const own = log
    .filter((task) => task.category === category && task.subcategory === subcategory)
    .map(({ tokens }) => tokens)
    .sort((a, b) => a - b);
  const { weight, confidence, source } = trustIn(own.length);
  const at = (point: keyof Range, share: number): number =>
    Math.round(weight * quantile(own, share) + (1 - weight) * defaultTokens * SPREADS[variance][point]);
  const range = { p25: at('p25', 0.25), median: at('median', 0.5), p75: at('p75', 0.75), p95: at('p95', 0.95) };
  return {
    category,
    subcategory,
    estimated_tokens: range.median,
    recommended_budget: Math.round(range.median * (1 + MARGINS[variance])),
    range,
    variance,
    confidence: Number(confidence.toFixed(2)),
    samples: own.length,
    source,
    default_source: originOfDefault(kind),
  };
}

const logPath = (home: string): string => join(home, 'usage', 'tasks.jsonl');

export const loggedTasks = (home: string): LoggedTask[] => readLog(logPath(home), loggedTaskSchema).records;

export function logTask({ home, now }: Runtime, { category, subcategory }: TaskKind, tokens: number): void {
  appendRecord(logPath(home), { version: 1, at: now(), category, subcategory, tokens });
}
