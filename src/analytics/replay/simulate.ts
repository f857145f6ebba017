import { noteFetchBack } from '../../compression/policy/sweep.ts';
import { CACHED_PREFIX_SHARE, extraRequestCost, STUB_TOKENS } from '../../cost/costs.ts';
import { isCacheWarm, newThreadState, noteRequest, noteSummary } from '../../cost/thread-state.ts';
import { nextPingAt, notePing, pingCost } from '../../prompt-cache/keep-warm.ts';
import type { CallKind } from '../../sessions/message.ts';
import { wasWarm } from '../savings/carrying.ts';
import { escapesSummary, shrinkIfDue, skipSummary } from './shrink.ts';
import { inputTokens, newContext, newOutcome, type Outcome, type Run, type Scenario } from './simulation.ts';
import type { Step } from './steps.ts';

/** Of real returns after a long break, this share missed a cache that should have been there. */
export const KEPT_CACHE_MISS_RATE = 0.1;

/** Calls that take time by themselves. A long wait for any other is a wait for the user's answer or permission. */
const SLOW_KINDS: readonly CallKind[] = ['shell', 'agent', 'mcp'];

/** Pings until `until`, not knowing when the wait will end. */
function keepWarm(run: Run, last: Step, until: number): void {
  const waitingFor = last.reply.calls.some(({ kind }) => SLOW_KINDS.includes(kind)) ? 'tool' : 'user';
  if (waitingFor === 'user' && run.isSubagent) return;
  for (;;) {
    const at = nextPingAt(run.state, { now: run.state.cachedAt, waitingFor }, run.scenario.settings);
    if (at === undefined || at >= until) return;
    run.outcome.savedUsd -= pingCost(run.state);
    run.outcome.pings++;
    run.state = notePing(run.state, at);
  }
}

/** What the cache would hold for a request if history were left alone. A recorded miss stays, unless time explains it. */
function cachedTokens({ state, context }: Run, previous: Step, step: Step): number {
  const head = CACHED_PREFIX_SHARE * state.prefixTokens;
  const recorded = Math.min(step.usage.cacheRead, step.inputTokens);
  const hit = recorded <= state.prefixTokens ? recorded : Math.max(head, recorded - context.removedTokens);
  if (wasWarm(previous, step) === isCacheWarm(state, step.startedAt) || step.usage.model !== previous.usage.model)
    return hit;
  if (wasWarm(previous, step)) return Math.min(hit, head);
  return Math.max(hit, hit + (1 - KEPT_CACHE_MISS_RATE) * (previous.inputTokens - context.removedTokens - hit));
}

function takeIn({ context, scenario }: Run, step: Step): void {
  context.messages.push(...step.sent);
  for (const { callId, rule, wholeTokens, shownTokens } of scenario.previews ? step.spills : []) {
    context.sight.hide({ source: { part: 'hidden', callId }, tokens: wholeTokens, rule });
    context.removedTokens += wholeTokens - shownTokens;
  }
}

/** What the host dropped by itself is no longer ours to save. */
function followShrinking({ context }: Run, droppedTokens: number): void {
  const ours = Math.min(droppedTokens, Math.max(0, context.removedTokens));
  context.removedTokens -= ours;
  context.droppedTokens += droppedTokens - ours;
}

/** What a reply needed and could not see is fetched whole, in one more request, and carried from then on. */
function fetchBack(run: Run, step: Step): void {
  const { context, outcome } = run;
  const needed = context.sight.fetchFor(step.needs);
  if (needed.length > 0) outcome.savedUsd -= extraRequestCost(run.state.contextTokens, step.prices);
  for (const fetched of needed) {
    const tokens = fetched.tokens + STUB_TOKENS;
    outcome.savedUsd -= tokens * step.prices.cacheWrite;
    context.removedTokens -= tokens;
    context.reread.push({ at: run.state.requests, tokens, fetched });
    if (fetched.rule !== undefined) outcome.fetchBacks.push(fetched);
    else {
      outcome.sweptFetchBacks++;
      run.state = noteFetchBack(run.state);
    }
  }
}

function contextCost({ prices }: Step, tokens: number, cached: number): number {
  const read = Math.min(cached, tokens);
  return read * prices.cacheRead + (tokens - read) * prices.cacheWrite;
}

function onCacheTier(step: Step, cacheLifetimeMs: number | undefined): Step {
  const cacheWrite = cacheLifetimeMs === undefined ? undefined : step.writePrices[cacheLifetimeMs];
  return cacheLifetimeMs && cacheWrite ? { ...step, cacheLifetimeMs, prices: { ...step.prices, cacheWrite } } : step;
}

function play(run: Run, recorded: Step, previous: Step | undefined): void {
  const step = onCacheTier(recorded, run.isSubagent ? undefined : run.scenario.cacheLifetimeMs);
  const savedBefore = run.outcome.savedUsd;
  let cached = step.usage.cacheRead;
  if (previous) keepWarm(run, previous, step.startedAt);
  if (previous && !step.opensContext) {
    followShrinking(run, Math.max(0, previous.inputTokens - step.inputTokens));
    cached = cachedTokens(run, previous, step);
    takeIn(run, step);
    if (shrinkIfDue(run, step)) cached = Math.min(cached, CACHED_PREFIX_SHARE * run.state.prefixTokens);
  } else if (previous && escapesSummary(run, previous)) cached = skipSummary(run, previous, step);
  else {
    if (previous) run.state = noteSummary(run.state);
    run.context = newContext(0);
    takeIn(run, step);
  }
  const { context, outcome } = run;
  const tokens = inputTokens(run, step);
  outcome.savedUsd += contextCost(recorded, step.inputTokens, step.usage.cacheRead) - contextCost(step, tokens, cached);
  const costUsd = step.costUsd - (outcome.savedUsd - savedBefore);
  const keepRecent = run.scenario.settings['longSessions.keepRecent'];
  run.state = noteRequest(run.state, { ...step, inputTokens: tokens, costUsd }, keepRecent);
  fetchBack(run, step);
  context.messages.push(step.reply);
  context.thinkingTokens += step.thinkingTokens * step.carriedShare;
  for (const { id } of step.reply.calls) context.carriedShares.set(id, step.carriedShare);
}

/** Plays one agent's recorded requests again, and prices the difference that a scenario would have made. */
export function simulate(steps: readonly Step[], isSubagent: boolean, scenario: Scenario): Outcome {
  const outcome = newOutcome();
  const run: Run = { scenario, isSubagent, state: newThreadState(), context: newContext(0), outcome };
  for (const [at, step] of steps.entries()) {
    const previous = steps[at - 1];
    // A copied request shapes the context, but what it saved and cost belongs to the session that it came from.
    run.outcome = step.isCopy ? newOutcome() : outcome;
    if (previous?.isCopy && !step.isCopy) run.state = { ...run.state, spentUsd: 0, pings: newThreadState().pings };
    play(run, step, previous);
  }
  const last = steps.at(-1);
  // Nobody knows that a reply was the last. A record that stops in mid-turn was only cut short.
  if (last?.reply.calls.length === 0) keepWarm(run, last, Number.POSITIVE_INFINITY);
  return outcome;
}
