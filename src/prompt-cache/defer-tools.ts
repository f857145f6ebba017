import type { Settings } from '../config/schema.ts';
import { DAY_MS } from '../core/time.ts';
import type { ToolHistory } from './tool-history.ts';

/** A tool that was used this recently stays in the prompt. */
const RECENT_USE_DAYS = 14;

export function newToolHistory(): ToolHistory {
  return { version: 2, lastUsedAt: {}, listedSince: {} };
}

/**
 * Which of the host's large, optional tools to list by name only. Ask once, when a thread starts, and keep the answer
 * for its life: a change of tools rewrites the whole cache.
 */
export function toolsToDefer(
  candidates: readonly string[],
  history: ToolHistory,
  { now, hostVersion }: { now: number; hostVersion: string },
  settings: Pick<Settings, 'promptCache.deferTools'>,
): string[] {
  if (!settings['promptCache.deferTools'] || history.missedOnHost === hostVersion) return [];
  return candidates.filter((name) => !(now - (history.lastUsedAt[name] ?? Number.NaN) < RECENT_USE_DAYS * DAY_MS));
}

/** Call at each use, whether or not the tool was deferred. */
export function noteToolUse(history: ToolHistory, name: string, at: number): ToolHistory {
  return { ...history, lastUsedAt: { ...history.lastUsedAt, [name]: Math.max(history.lastUsedAt[name] ?? at, at) } };
}
