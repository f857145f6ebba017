import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Runtime } from '../config/runtime.ts';
import { DAY_MS, dayOf } from '../core/time.ts';
import { appendRecord, parseLog } from './append-log.ts';
import { ifPresent, namesIn } from './files.ts';
import { projectFolder } from './layout.ts';

/** A rerun costs more than a fetch, and shows more surely that the preview lacked something. */
const WIDENING_BY_KIND = { 'fetch-back': 0.25, rerun: 0.5 } as const;
const MAX_WIDENING = 4;
const HALF_LIFE_MS = 7 * DAY_MS;
const MEMORY_MS = 4 * HALF_LIFE_MS;

type SetbackKind = keyof typeof WIDENING_BY_KIND;

function backOffFolder({ home, project }: Runtime): string {
  return join(projectFolder(home, project.key), 'back-off');
}

/** Records that a preview made by `rule` was not enough. Each day has its own log, so no live one is rewritten. */
export function noteSetback(runtime: Runtime, rule: string, kind: SetbackKind): void {
  const at = runtime.now();
  const folder = backOffFolder(runtime);
  appendRecord(join(folder, `${dayOf(at)}.jsonl`), { version: 1, at, rule, kind });
  for (const name of namesIn(folder)) {
    if (name < dayOf(at - MEMORY_MS)) rmSync(join(folder, name), { force: true });
  }
}

/** The factor by which each rule's budget is widened in this project. Rules that stand at 1 are left out. */
export function ruleWidenings(runtime: Runtime): Record<string, number> {
  const now = runtime.now();
  const folder = backOffFolder(runtime);
  const logs = namesIn(folder)
    .filter((name) => name.endsWith('.jsonl') && name >= dayOf(now - MEMORY_MS))
    .map((name) => ifPresent(() => readFileSync(join(folder, name), 'utf8')) ?? '');
  if (logs.length === 0) return {};
  const kind = z.enum(['fetch-back', 'rerun']);
  const schema = z.object({ version: z.literal(1), at: z.number(), rule: z.string(), kind });
  const factors = new Map<string, number>();
  for (const { at, rule, kind } of parseLog(logs.join('\n'), schema).records) {
    const remaining = 0.5 ** (Math.max(0, now - at) / HALF_LIFE_MS);
    factors.set(rule, (factors.get(rule) ?? 1) + WIDENING_BY_KIND[kind] * remaining);
  }
  const rounded = [...factors].map(
    ([rule, factor]) => [rule, Math.min(MAX_WIDENING, Number(factor.toFixed(2)))] as const,
  );
  return Object.fromEntries(rounded.filter(([, factor]) => factor > 1));
}
