import { decideLongSession } from '../../compression/policy/decide.ts';
import { chooseSweep, noteFetchBack, notePlan, noteSweep, sweptInput } from '../../compression/policy/sweep.ts';
import type { Settings } from '../../config/schema.ts';
import {
  CACHED_PREFIX_SHARE,
  contextAfterSummary,
  extraRequestCost,
  hostSummaryCost,
  type Rereading,
  STUB_TOKENS,
  summaryCost,
} from '../../cost/costs.ts';
import { isCacheWarm, newThreadState, noteRequest, noteSummary, type ThreadState } from '../../cost/thread-state.ts';
import { nextPingAt, notePing, pingCost } from '../../prompt-cache/keep-warm.ts';
import type { CallKind, Message } from '../../sessions/message.ts';
import { wasWarm } from '../savings/carrying.ts';
import { type Absent, newSight, type Sight } from './sight.ts';
import type { Step } from './steps.ts';

/** Of real returns after a long break, this share missed a cache that should have been there. */
export const KEPT_CACHE_MISS_RATE = 0.1;
/** A recorded summary this near to the host's limit is taken to be the host's own doing. */
const LIMIT_TOLERANCE = 0.05;
/** Calls that take time by themselves. A long wait for any other is a wait for the user's answer or permission. */
const SLOW_KINDS: readonly CallKind[] = ['shell', 'agent', 'mcp'];

/** One way of running the recorded sessions again. */
export interface Scenario {
  settings: Settings;
  /** Shorten results as they arrive. */
  previews: boolean;
  /** False to measure the summaries of `auto` by themselves. */
  sweeps: boolean;
  /** What the agent is charged for reading again, beyond the fetch-backs that the transcript shows. */
  rereading: { sweep: Rereading; summary: Rereading };
  /** The size at which the host summarises by itself, besides where the user had it do so. */
  compactsAt?: number;
  /** In place of the recorded one, for the main conversation. */
  cacheLifetimeMs?: number;
}

export interface Outcome {
  /** Net of every charge. */
  savedUsd: number;
  /** The previews that were fetched back. */
  fetchBacks: Absent[];
  sweeps: number;
  sweptItems: number;
  sweptFetchBacks: number;
  summaries: number;
  pings: number;
}

/** The context as it would have been, from one summary to the next. Sizes are in the model's tokens. */
interface Context {
  messages: Message[];
  sight: Sight;
  /** By how much it is smaller than the recorded one. */
  removedTokens: number;
  thinkingTokens: number;
  /** What the host dropped by itself. It is taken to be what a sweep would have freed. */
  droppedTokens: number;
  /** What the agent fetched back or read again, with the number of the request that did. */
  reread: { at: number; tokens: number; fetched?: Absent }[];
  /** By call id: see `Step.carriedShare`. */
  carriedShares: Map<string, number>;
}

interface Run {
  scenario: Scenario;
  isSubagent: boolean;
  /** All that the policies are told, exactly as in a live session. */
  state: ThreadState;
  context: Context;
  outcome: Outcome;
}

function newOutcome(): Outcome {
  return { savedUsd: 0, fetchBacks: [], sweeps: 0, sweptItems: 0, sweptFetchBacks: 0, summaries: 0, pings: 0 };
}

function newContext(removedTokens: number): Context {
  const empty = { messages: [], thinkingTokens: 0, droppedTokens: 0, reread: [] };
  return { ...empty, sight: newSight(), carriedShares: new Map(), removedTokens };
}

function inputTokens({ state, context }: Run, step: Step): number {
  return Math.max(Math.min(state.prefixTokens, step.inputTokens), step.inputTokens - context.removedTokens);
}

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

function decide({ state, scenario, isSubagent }: Run, now: number, hostIsCompacting: boolean): string {
  const known = scenario.sweeps ? state : { ...state, keptTokens: state.contextTokens };
  const { action } = decideLongSession(known, { now, hostIsCompacting, isSubagent }, scenario.settings);
  return action;
}

/** Makes a plan, asks again with it, and says whether the sweep went ahead. */
function trySweep(run: Run, step: Step, hostIsCompacting: boolean): boolean {
  const { context, outcome, scenario } = run;
  const { settings, rereading } = scenario;
  const { items, freedTokens } = chooseSweep(context.messages, {
    settings,
    model: step.usage.model,
    countTokens: step.countTokens,
  });
  const oldReads = context.reread.filter(({ at }) => at < run.state.requests - settings['longSessions.keepRecent']);
  const rereadTokens = oldReads.reduce((sum, { tokens }) => sum + tokens - STUB_TOKENS, 0);
  const plan = { items, freedTokens: freedTokens + rereadTokens };
  run.state = notePlan(run.state, plan);
  if (decide(run, step.startedAt, hostIsCompacting) !== 'sweep') return false;

  let freed = context.thinkingTokens + rereadTokens - context.droppedTokens;
  for (const { part, messageIndex, call, result, tokens, freedTokens } of items) {
    const carried = tokens * (context.carriedShares.get(call.id) ?? 1);
    freed += carried - (tokens - freedTokens);
    context.sight.hide({ source: { part, callId: call.id }, tokens: carried });
    const message = context.messages[messageIndex];
    if (!message) continue;
    context.messages[messageIndex] = {
      ...message,
      calls: message.calls.map((other) => (other === call ? { ...call, input: sweptInput(call, () => '') } : other)),
      results: message.results.map((other) => (other === result ? { ...result, text: '', images: [] } : other)),
    };
  }
  for (const { fetched } of oldReads) if (fetched) context.sight.hide({ ...fetched, rule: undefined });
  context.reread = [
    ...context.reread.slice(oldReads.length),
    { at: run.state.requests, tokens: rereading.sweep.tokens },
  ];
  context.removedTokens += Math.max(0, freed) - rereading.sweep.tokens;
  context.thinkingTokens = context.droppedTokens = 0;
  outcome.savedUsd -= rereading.sweep.requests * extraRequestCost(inputTokens(run, step), step.prices);
  outcome.sweeps++;
  outcome.sweptItems += items.length;
  run.state = noteSweep(run.state, plan);
  return true;
}

function summarise(run: Run, step: Step): void {
  const { state, outcome } = run;
  const { prefixTokens } = state;
  const rereading = run.scenario.rereading.summary;
  const sizes = { contextTokens: inputTokens(run, step), prefixTokens, isWarm: isCacheWarm(state, step.startedAt) };
  outcome.savedUsd -= summaryCost(sizes, step.prices, rereading);
  outcome.summaries++;
  run.context = newContext(step.inputTokens - contextAfterSummary(prefixTokens, rereading));
  run.context.reread.push({ at: state.requests, tokens: rereading.tokens });
  run.state = noteSummary(state);
}

/** Does what the policy says before a request, and says whether that changed the history. */
function shrinkIfDue(run: Run, step: Step): boolean {
  const hostIsCompacting = inputTokens(run, step) >= (run.scenario.compactsAt ?? Number.POSITIVE_INFINITY);
  if (decide(run, step.startedAt, hostIsCompacting) === 'sweep' && trySweep(run, step, hostIsCompacting)) return true;
  if (decide(run, step.startedAt, hostIsCompacting) !== 'compact') return false;
  summarise(run, step);
  return true;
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

/** Whether the host summarised here only because the context had reached its limit, which a swept one would not have. */
function escapesSummary({ scenario, context }: Run, previous: Step): boolean {
  const limit = scenario.compactsAt ?? Number.POSITIVE_INFINITY;
  const wasAtLimit = Math.abs(previous.inputTokens / limit - 1) < LIMIT_TOLERANCE;
  return wasAtLimit && previous.inputTokens - context.removedTokens < (1 - LIMIT_TOLERANCE) * limit;
}

/** Goes on with a context that is now larger than the recorded one, and gives how much of it is cached. */
function skipSummary(run: Run, previous: Step, step: Step): number {
  const { state, context, outcome } = run;
  outcome.savedUsd += hostSummaryCost(previous.inputTokens, state.prefixTokens, step.prices);
  context.removedTokens = step.inputTokens - state.contextTokens;
  context.messages.push(...step.sent.filter(({ isSummary }) => !isSummary));
  return isCacheWarm(state, step.startedAt) ? state.contextTokens : step.usage.cacheRead;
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
