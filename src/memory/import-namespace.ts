import { deleteSummary, listSummaries, type Summary, writeSummary } from '../compression/summaries/summaries.ts';
import { maskFor } from '../compression/summaries/summarise.ts';
import type { Runtime } from '../config/runtime.ts';
import { fingerprint } from '../core/fingerprint.ts';
import { estimateTokens } from '../core/token-estimate.ts';
import { messageOf, UserError } from '../core/user-error.ts';
import { addSkill } from '../skills/add-skill.ts';
import { skillShelf } from '../skills/store.ts';
import type { Scope } from '../store/namespace.ts';
import type { Shelf } from '../store/shelf.ts';
import { type ExportFile, readExport } from './export-format.ts';
import { checkMemory } from './save-memory.ts';
import { memoryShelf } from './store.ts';

interface ImportCounts {
  memories: number;
  skills: number;
  summaries: number;
  /** Items that were left out because they are here already, or are earlier summaries of one session. */
  skipped: number;
}

/** The writing of one item, and the way back from it. */
interface Step {
  kind: 'memories' | 'skills' | 'summaries';
  name: string;
  exists: boolean;
  apply: () => void;
  undo: () => void;
}

/** Call before anything is written, as it reads what the step would replace. */
function stepOn<Item>(kind: Step['kind'], shelf: Shelf<Item>, name: string, apply: () => void): Step {
  const before = shelf.read(name);
  const undo = (): unknown => (before ? shelf.write(name, before) : shelf.remove(name));
  return { kind, name, exists: before !== undefined, apply, undo };
}

const millisOf = (time: string | number | null | undefined, fallback: number): number =>
  new Date(time ?? fallback).getTime();

function memorySteps(runtime: Runtime, scope: Scope, { memories }: ExportFile): Step[] {
  const shelf = memoryShelf(runtime, scope);
  return memories.map(({ key, content, tags, priority, ...times }) => {
    const updatedAt = millisOf(times.updatedAt, runtime.now());
    const createdAt = millisOf(times.createdAt, updatedAt);
    const given = { key, content, tags: tags ?? [], priority: priority ?? 'normal', scope, createdAt, updatedAt };
    const { memory } = checkMemory(given, runtime);
    return stepOn('memories', shelf, memory.key, () => shelf.write(memory.key, memory));
  });
}

function skillSteps(runtime: Runtime, scope: Scope, { skills = [] }: ExportFile): Step[] {
  return skills.map(({ name, description, template, isAgentSkill, folder, updatedAt }) => {
    const then = { ...runtime, now: () => millisOf(updatedAt, runtime.now()) };
    const given = { name, description: description ?? '', body: template, isAgentSkill, folder, scope };
    return stepOn('skills', skillShelf(runtime, scope), name.normalize(), () => addSkill(then, given));
  });
}

/** We keep one summary of a session and TokenSmith keeps them all, so the latest of each is taken. */
function summariesOf(runtime: Runtime, { summaries = [] }: ExportFile): Summary[] {
  const masked = maskFor(runtime);
  const all = summaries.map(({ sessionId, scope, title, content, originalTokenCount, ...times }): Summary => {
    const id = scope === 'project' ? 'project' : masked(sessionId ?? fingerprint(content));
    const [at, tokens] = [millisOf(times.updatedAt ?? times.createdAt, runtime.now()), estimateTokens(content)];
    return {
      version: 1,
      id,
      scope,
      title: masked(title),
      text: masked(content),
      at,
      tokens,
      originalTokens: originalTokenCount ?? tokens,
    };
  });
  const latest = new Map(all.sort((a, b) => a.at - b.at).map((summary) => [summary.id, summary]));
  return [...latest.values()].sort((a, b) => a.at - b.at);
}

function summarySteps(runtime: Runtime, file: ExportFile): Step[] {
  const stored = new Map(listSummaries(runtime, Infinity).map((summary) => [summary.id, summary]));
  return summariesOf(runtime, file).map((summary) => {
    const before = stored.get(summary.id);
    return {
      kind: 'summaries',
      name: summary.id,
      exists: before !== undefined,
      apply: () => writeSummary(runtime, summary),
      undo: () => (before ? writeSummary(runtime, before) : deleteSummary(runtime, summary)),
    };
  });
}

function applyAllOrNone(steps: readonly Step[]): void {
  const done: Step[] = [];
  try {
    for (const step of steps) {
      step.apply();
      done.push(step);
    }
  } catch (error) {
    for (const step of done.reverse()) step.undo();
    throw error;
  }
}

function refuseRepeats(steps: readonly Step[]): void {
  const seen = new Set<string>();
  for (const { kind, name } of steps) {
    if (seen.has(`${kind}:${name}`)) throw new UserError(`"${name}" stands twice under ${kind}.`);
    seen.add(`${kind}:${name}`);
  }
}

/** Imports all of an export or none of it. What is here already stays, unless `overwrite` is set. */
export function importNamespace(runtime: Runtime, path: string, scope: Scope, overwrite: boolean): ImportCounts {
  const file = readExport(path);
  try {
    const steps = [
      ...skillSteps(runtime, scope, file),
      ...memorySteps(runtime, scope, file),
      ...(scope === 'project' ? summarySteps(runtime, file) : []),
    ];
    refuseRepeats(steps);
    const wanted = steps.filter((step) => overwrite || !step.exists);
    applyAllOrNone(wanted);
    const count = (kind: Step['kind']): number => wanted.filter((step) => step.kind === kind).length;
    const offered = file.memories.length + (file.skills?.length ?? 0) + (file.summaries?.length ?? 0);
    return {
      memories: count('memories'),
      skills: count('skills'),
      summaries: count('summaries'),
      skipped: offered - wanted.length,
    };
  } catch (error) {
    throw new UserError(`${path}: ${messageOf(error)} Nothing was imported.`);
  }
}
