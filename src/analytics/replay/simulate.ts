import { HOUR_MS, MINUTE_MS } from '../../core/time.ts';
import { extraRequestCost, STUB_TOKENS } from '../../cost/costs.ts';
import { isCacheWarm, isIdleSummaryDue, newThreadState, noteRequest } from '../../cost/thread-state.ts';
import { nextPingAt, notePing, pingCost, takesPings } from '../../prompt-cache/keep-warm.ts';
import { countExpiry, takesTheHour } from '../../prompt-cache/lifetime.ts';
import { wasWarm } from '../savings/carrying.ts';
import { followCompaction, shrinkIfDue } from './history.ts';
import { headTokens, inputTokens, newOutcome, type Outcome, type Run, toolTokens, trimmedTokens } from './run.ts';
import type { Step } from './threads.ts';

/** Of real returns after a long break, this share missed a cache that should have been there. */
const KEPT_CACHE_MISS_RATE = 0.1;
const RECAP_AFTER_MS = 3 * MINUTE_MS;

/** Pings until `until`, not knowing when the wait will end. */
function keepWarm(run: Run, last: Step, until: number): void {
  const waitingFor = last.waitsFor === 'tool' ? 'tool' : 'user';
  if (!run.levers.includes('pings') || (waitingFor === 'user' && run.thread.isSubagent)) return;
  while (takesPings(last.usage.model)) {
    const at = nextPingAt(run.state, { now: run.state.cachedAt, waitingFor }, run.settings);
    if (at === undefined || at >= until) return;
    if (last.waitsFor === 'prompt' && isIdleSummaryDue(run.client, run.state, at)) return;
    run.outcome.costUsd += pingCost(run.state);
    run.outcome.pings++;
    run.state = notePing(run.state, at);
  }
}

/** Each reads the whole context. On the 5-minute cache a recap also renews it, and so pays its way. */
function priceExtras({ state, outcome, thread }: Run, previous: Step, step: Step): void {
  if (previous.waitsFor !== 'prompt' || thread.isSubagent) return;
  const usd = extraRequestCost(state.contextTokens, state.prices);
  outcome.suggestionsUsd += usd;
  if (state.cacheLifetimeMs >= HOUR_MS && step.startedAt - previous.usage.at > RECAP_AFTER_MS) outcome.recapsUsd += usd;
}

/** What a request read from the cache, less what it would not have held. Deferred tools stand at its very start. */
function recordedHit(run: Run, step: Step): number {
  const read = Math.min(step.usage.cacheRead, step.inputTokens);
  if (read < run.prefixTokens) return Math.max(0, read - toolTokens(run));
  return Math.max(headTokens(run), read - run.removedTokens);
}

/** What the cache would hold for a request if history were left alone. A recorded miss stays, unless time explains it. */
function cachedTokens(run: Run, previous: Step, step: Step): number {
  const [hit, isWarm] = [recordedHit(run, step), isCacheWarm(run.state, step.startedAt)];
  if (step.usage.model !== previous.usage.model) return hit;
  if (!isWarm) return run.state.cacheLifetimeMs < previous.cacheLifetimeMs ? Math.min(hit, headTokens(run)) : hit;
  if (wasWarm(previous, step)) return hit;
  return Math.max(hit, hit + (1 - KEPT_CACHE_MISS_RATE) * (previous.inputTokens - run.removedTokens - hit));
}

/** Brings the context up to a request, and gives how much of it is cached. */
function arrive(run: Run, previous: Step | undefined, step: Step, at: number): number {
  const { state } = run;
  let cached: number;
  if (!previous || (step.opensContext && followCompaction(run, previous, step, at))) cached = recordedHit(run, step);
  else if (step.opensContext) cached = isCacheWarm(state, step.startedAt) ? state.contextTokens : headTokens(run);
  else {
    // What the host dropped by itself is no longer ours to save.
    const ours = Math.max(0, run.removedTokens - trimmedTokens(run));
    run.removedTokens -= Math.min(ours, Math.max(0, previous.inputTokens - step.inputTokens));
    cached = cachedTokens(run, previous, step);
  }
  if (run.levers.includes('shortening'))
    for (const { wholeTokens, shownTokens } of step.spills) run.removedTokens += wholeTokens - shownTokens;
  const hasChanged = previous && run.wholeFrom < at && shrinkIfDue(run, previous, step, at);
  return hasChanged ? Math.min(cached, headTokens(run)) : cached;
}

/** A hidden result or a deferred tool that a reply needed comes whole, in one more request, and is carried from then on. */
function fetchBack(run: Run, step: Step): void {
  const spills = run.levers.includes('shortening') ? step.fetchBacks.filter(({ at }) => at >= run.wholeFrom) : [];
  let tokens = spills.reduce((sum, { wholeTokens }) => sum + wholeTokens + STUB_TOKENS, 0);
  for (const tool of step.tools) {
    tokens += run.trim.tools[tool] ?? 0;
    delete run.trim.tools[tool];
  }
  if (tokens === 0) return;
  run.outcome.costUsd += extraRequestCost(run.state.contextTokens, step.prices) + tokens * step.prices.cacheWrite;
  run.removedTokens -= tokens;
}

function contextCost({ prices }: Step, tokens: number, cached: number): number {
  const read = Math.min(cached, tokens);
  return read * prices.cacheRead + (tokens - read) * prices.cacheWrite;
}

/** The lifetime that a main thread now writes for, where that may differ from the recorded one. */
function lifetimeFor(run: Run, previous: Step | undefined, step: Step): number | undefined {
  const { client, state, thread, levers, settings } = run;
  if (!client || thread.isSubagent || step.inputTokens === step.usage.input) return undefined;
  const pause = previous && { ms: step.startedAt - previous.startedAt, isCold: !isCacheWarm(state, step.startedAt) };
  if (pause && levers.includes('cache_lifetime')) run.expiries = countExpiry(run.expiries, pause);
  return takesTheHour(run.expiries, { isSetByUser: client.isLifetimeChosen }, settings)
    ? HOUR_MS
    : client.cacheLifetimeMs;
}

function withLifetime(step: Step, cacheLifetimeMs: number | undefined): Step {
  if (!cacheLifetimeMs || cacheLifetimeMs === step.cacheLifetimeMs) return step;
  const cacheWrite = (cacheLifetimeMs >= HOUR_MS ? step.rates.cacheWrite1h : step.rates.cacheWrite5m) / 1e6;
  return { ...step, cacheLifetimeMs, prices: { ...step.prices, cacheWrite } };
}

function play(run: Run, recorded: Step, previous: Step | undefined, at: number): void {
  if (previous) {
    priceExtras(run, previous, recorded);
    keepWarm(run, previous, recorded.startedAt);
  }
  const step = withLifetime(recorded, lifetimeFor(run, previous, recorded));
  const cached = arrive(run, previous, step, at);
  const tokens = inputTokens(run, step);
  const rest = recorded.costUsd - contextCost(recorded, recorded.inputTokens, recorded.usage.cacheRead);
  const costUsd = rest + contextCost(step, tokens, cached);
  run.outcome.costUsd += costUsd;
  const { startedAt, outputTokens, prices, cacheLifetimeMs, sweepable } = step;
  const sizes = { inputTokens: tokens, outputTokens, thinkingTokens: sweepable?.thinkingTokens };
  const facts = { startedAt, prices, cacheLifetimeMs, ...sizes, costUsd: step.isCopy ? 0 : costUsd };
  run.state = noteRequest(run.state, facts, run.settings['longSessions.keepRecent']);
  fetchBack(run, step);
}

/** Plays one agent's recorded requests again, and gives what they would have cost. */
export function simulate(start: Pick<Run, 'thread' | 'levers' | 'settings' | 'client' | 'isHarsh' | 'trim'>): Outcome {
  const { steps, sideUsd } = start.thread;
  const outcome = { ...newOutcome(), costUsd: sideUsd };
  const prefixTokens = steps.reduce((least, step) => Math.min(least, step.inputTokens), Number.POSITIVE_INFINITY);
  const run: Run = {
    ...start,
    prefixTokens,
    state: newThreadState(),
    removedTokens: 0,
    wholeFrom: 0,
    expiries: 0,
    outcome,
  };
  run.removedTokens = trimmedTokens(run);
  for (const [at, step] of steps.entries()) {
    // A copied request shapes the context, but its cost belongs to the transcript that it came from.
    run.outcome = step.isCopy ? newOutcome() : outcome;
    play(run, step, steps[at - 1], at);
  }
  const last = steps.at(-1);
  // Nobody knows that a reply was the last. A record that stops in mid-turn was only cut short.
  if (last?.waitsFor === 'prompt') keepWarm(run, last, Number.POSITIVE_INFINITY);
  return outcome;
}
