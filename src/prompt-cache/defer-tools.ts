import type { Settings } from '../config/schema.ts';
import { DAY_MS } from '../core/time.ts';

/** A tool that was used this recently stays in the prompt. */
const RECENT_USE_DAYS = 14;
/** A request that reads less than this share of the one before from the cache has missed it. */
const HIT_SHARE = 0.9;

/** What one user's sessions have shown, as plain JSON. */
export interface ToolHistory {
  version: 2;
  /** By a tool's name, or by a skill's or an agent's key. */
  lastUsedAt: Record<string, number>;
  /** When each skill and agent was first seen in a listing. */
  listedSince: Record<string, number>;
  /** The version of the host on which loading a deferred tool last cost a session its cache. */
  missedOnHost?: string;
}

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

/** The request that follows a thread's first search for a deferred tool. */
interface FirstLoad {
  hostVersion: string;
  /** Whether the cache should have been there: it was within its life, and history had not been changed. */
  wasWarm: boolean;
  /** All that the request before it was sent. */
  previousInputTokens: number;
  cacheReadTokens: number;
}

/** On some versions of a host that request rewrites the whole context, which costs more than deferring saves. */
export function noteFirstLoad(history: ToolHistory, load: FirstLoad): ToolHistory {
  const missed = load.wasWarm && load.cacheReadTokens < HIT_SHARE * load.previousInputTokens;
  return missed ? { ...history, missedOnHost: load.hostVersion } : history;
}
