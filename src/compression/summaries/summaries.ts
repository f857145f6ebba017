import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { keepWithSession } from '../../artifacts/session-life.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import { namesIn, readDerived, writeAtomically } from '../../store/files.ts';
import { fileNameFor } from '../../store/layout.ts';
import { namespaceFolder } from '../../store/namespace.ts';

/** One that nobody asked for goes once this many are newer. */
const MAX_NEWER_SUMMARIES = 200;
/** A prompt that asks about earlier work pays for reading and ranking these. */
const MAX_RANKED_SUMMARIES = 20;

const summarySchema = z.object({
  version: z.literal(1),
  /** The session's id, or `project`. */
  id: z.string(),
  scope: z.enum(['session', 'project']),
  title: z.string(),
  /** Starts with a line that labels it as lossy. */
  text: z.string(),
  at: z.number(),
  originalTokens: z.number(),
  tokens: z.number(),
  /** It was made when its session ended, and goes when the host's copy of that session does. */
  isUnasked: z.optional(z.boolean()),
});

export type Summary = z.infer<typeof summarySchema>;

const folderOf = (runtime: Runtime): string => join(namespaceFolder(runtime), 'summaries');

function pathOf(runtime: Runtime, { scope, id }: Summary): string {
  return join(folderOf(runtime), `${scope === 'project' ? '_project' : fileNameFor(id)}.json`);
}

function newestFiles(runtime: Runtime): string[] {
  const folder = folderOf(runtime);
  return namesIn(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => join(folder, name))
    .map((path) => ({ path, writtenAt: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.writtenAt - a.writtenAt)
    .map(({ path }) => path);
}

export const hasSummaries = (runtime: Runtime): boolean => existsSync(folderOf(runtime));

/** The latest summaries of the namespace, newest first. */
export function listSummaries(runtime: Runtime, limit: number = MAX_RANKED_SUMMARIES): Summary[] {
  return newestFiles(runtime)
    .slice(0, limit)
    .flatMap((path) => readDerived(path, summarySchema) ?? [])
    .sort((a, b) => b.at - a.at);
}

/** Stores a summary that is already masked in place of its session's last one. */
export function writeSummary(runtime: Runtime, summary: Summary): void {
  writeAtomically(pathOf(runtime, summary), `${JSON.stringify(summary, null, 2)}\n`);
}

/** Never takes the place of one that is there for good: the user's own, or one from an earlier release. */
export function writeUnaskedSummary(runtime: Runtime, origin: Origin, summary: Summary): void {
  const path = pathOf(runtime, summary);
  const earlier = readDerived(path, summarySchema);
  if (earlier && !earlier.isUnasked) return;
  writeSummary(runtime, { ...summary, isUnasked: true });
  keepWithSession(runtime.home, origin, path);
  for (const old of newestFiles(runtime).slice(MAX_NEWER_SUMMARIES))
    if (readDerived(old, summarySchema)?.isUnasked) rmSync(old, { force: true });
}

export function deleteSummary(runtime: Runtime, summary: Summary): void {
  rmSync(pathOf(runtime, summary), { force: true });
}
