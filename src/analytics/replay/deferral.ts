import type { Settings } from '../../config/schema.ts';
import { total } from '../../core/lists.ts';
import { CACHED_PREFIX_SHARE, extraRequestCost, rewriteCost } from '../../cost/costs.ts';
import {
  type FirstLoad,
  newToolHistory,
  noteFirstLoad,
  noteToolUse,
  toolsToDefer,
} from '../../prompt-cache/defer-tools.ts';
import type { HostLevers, Transcript } from '../../sessions/reader.ts';
import { prefixPrice, wasWarm } from '../savings/carrying.ts';
import type { Step } from './steps.ts';

/** What one main thread would gain and lose by deferring each tool. Which are deferred depends on the sessions before it. */
export interface DeferralFacts {
  startedAt: number;
  hostVersion: string;
  /** By tool. For one that the thread used: what it saved until then, less the request that loads it. */
  savedUsd: Record<string, number>;
  lastUsedAt: Record<string, number>;
  /** What a cache miss would cost after loading the tool, where the thread loaded nothing else. */
  missUsd: Record<string, number>;
  firstLoad?: FirstLoad;
}

function firstLoadIn(steps: readonly Step[], loadTool: string, hostVersion: string): FirstLoad | undefined {
  const at = steps.findIndex(({ reply }) => reply.calls.some(({ name }) => name === loadTool));
  const [search, next] = [steps[at], steps[at + 1]];
  if (!search || !next) return undefined;
  return {
    hostVersion,
    wasWarm: !next.opensContext && wasWarm(search, next),
    previousInputTokens: search.inputTokens,
    cacheReadTokens: next.usage.cacheRead,
  };
}

/** Gives undefined where the transcript does not show that the host could load tools on demand. */
export function deferralFacts(
  steps: readonly Step[],
  { listings, hostVersion = '', isSubagent }: Transcript,
  { deferrableTools, loadTool }: HostLevers,
): DeferralFacts | undefined {
  const listed = (kind: string): string[] => listings.filter((each) => each.kind === kind).map(({ name }) => name);
  const [deferred, loaded, [first]] = [listed('deferred-tool'), listed('tool'), steps];
  if (!first || isSubagent || deferred.length === 0) return undefined;
  const firstLoad = firstLoadIn(steps, loadTool, hostVersion);
  const facts: DeferralFacts = {
    startedAt: first.startedAt,
    hostVersion,
    savedUsd: {},
    lastUsedAt: {},
    missUsd: {},
    firstLoad,
  };
  for (const [tool, tokens] of Object.entries(deferrableTools)) {
    const uses = ({ reply }: Step): boolean => reply.calls.some(({ name }) => name === tool);
    const [use, lastUse] = [steps.find(uses), steps.findLast(uses)];
    if (lastUse) facts.lastUsedAt[tool] = lastUse.startedAt;
    if (deferred.includes(tool) || (loaded.length > 0 && !loaded.includes(tool))) continue;
    const without = (use ? steps.slice(0, steps.indexOf(use)) : steps).filter(({ isCopy }) => !isCopy);
    const loading = use ? extraRequestCost(use.inputTokens, use.prices) + rewriteCost(tokens, use.prices) : 0;
    facts.savedUsd[tool] = tokens * total(without, prefixPrice) - loading;
    if (use && !firstLoad)
      facts.missUsd[tool] = rewriteCost(use.inputTokens - CACHED_PREFIX_SHARE * first.inputTokens, use.prices);
  }
  return facts;
}

export interface DeferralOutcome {
  savedUsd: number;
  /** What the harsh case adds: the first load of a tool misses the cache. */
  missUsd: number;
}

/** Asks the policy for each session in the order of time, telling it only what the earlier ones showed. */
export function replayDeferral(all: readonly DeferralFacts[], settings: Settings): Map<DeferralFacts, DeferralOutcome> {
  let history = newToolHistory();
  const outcomes = new Map<DeferralFacts, DeferralOutcome>();
  for (const facts of all.toSorted((a, b) => a.startedAt - b.startedAt)) {
    const { startedAt: now, hostVersion, savedUsd, missUsd, lastUsedAt, firstLoad } = facts;
    const tools = toolsToDefer(Object.keys(savedUsd), history, { now, hostVersion }, settings);
    outcomes.set(facts, {
      savedUsd: total(tools, (tool) => savedUsd[tool] ?? 0),
      missUsd: Math.max(0, ...tools.map((tool) => missUsd[tool] ?? 0)),
    });
    for (const [tool, at] of Object.entries(lastUsedAt)) history = noteToolUse(history, tool, at);
    if (firstLoad) history = noteFirstLoad(history, firstLoad);
  }
  return outcomes;
}
