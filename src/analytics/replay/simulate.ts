import { chooseSweep, type SweepOptions, type SweepPlan } from '../../compression/policy/choose-sweep.ts';
import { decideLongSession } from '../../compression/policy/decide.ts';
import { contextAfterSummary, extraRequestCost, type SummaryCharge, summaryCost } from '../../cost/costs.ts';
import type { Message } from '../../sessions/message.ts';
import { type Absent, newSight, type Sight } from './sight.ts';
import { type Step, tokensFor } from './steps.ts';

/** What a simulation may do beyond shortening results as they arrive. */
export interface Levers {
  /** For how many requests a preview can be missed, if not the usual few. */
  windowRequests?: number;
  maxRisk?: number;
  sweep?: SweepOptions;
  summary?: { compactFromTokens: number; charge: SummaryCharge };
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
}

/** The context as it would have been, from one compaction to the next. */
interface Context {
  messages: Message[];
  sight: Sight;
  /** By how much it is smaller than the recorded one. */
  removedTokens: number;
  sweptTokens: number;
}

interface Run {
  levers: Levers;
  outcome: Outcome;
  context: Context;
  /** The smallest request so far. */
  prefixTokens: number;
  requests: number;
  /** What the recorded requests have cost so far. */
  recordedUsd: number;
  changedAt?: number;
  /** How the context changed since the last request, which decides what the next one pays for it. */
  change?: 'sweep' | 'summary';
  sizes: Map<string, number>;
}

function newOutcome(): Outcome {
  return { savedUsd: 0, fetchBacks: [], sweeps: 0, sweptItems: 0, sweptFetchBacks: 0, summaries: 0 };
}

function newContext(removedTokens: number): Context {
  return { messages: [], sight: newSight(), removedTokens, sweptTokens: 0 };
}

function tokensAfter(run: Run, step: Step): number {
  return step.contextTokens + step.usage.output - run.context.removedTokens;
}

function planSweep({ levers, context, sizes }: Run, step: Step): SweepPlan {
  if (!levers.sweep) return { items: [], freedTokens: 0 };
  const countTokens = (text: string): number => {
    const tokens = sizes.get(text) ?? tokensFor(step.usage.model, text);
    sizes.set(text, tokens);
    return tokens;
  };
  return chooseSweep(context.messages, { ...levers.sweep, countTokens });
}

/** Leaves the swept parts empty, as their stubs are too small for a later sweep to take. */
function sweep(run: Run, { items, freedTokens }: SweepPlan): void {
  const { context, outcome } = run;
  for (const { part, messageIndex, call, result, tokens } of items) {
    context.sight.hide({ part, callId: call.id }, { tokens, since: run.requests });
    const message = context.messages[messageIndex];
    if (!message) continue;
    const stubCall = { ...call, input: { file_path: call.input.file_path } };
    context.messages[messageIndex] = {
      ...message,
      calls: message.calls.map((other) => (other === call ? stubCall : other)),
      results: message.results.map((other) => (other === result ? { ...result, text: '' } : other)),
    };
  }
  context.removedTokens += freedTokens;
  context.sweptTokens += freedTokens;
  outcome.sweeps++;
  outcome.sweptItems += items.length;
  run.change = 'sweep';
}

function summarise(run: Run, step: Step, charge: SummaryCharge): void {
  const { prefixTokens, context, outcome } = run;
  const contextTokens = tokensAfter(run, step);
  outcome.savedUsd -= summaryCost({ contextTokens, prefixTokens }, step.prices, charge);
  outcome.summaries++;
  run.context = newContext(context.removedTokens + contextTokens - contextAfterSummary(prefixTokens, charge));
  run.change = 'summary';
}

/** Asks the policy, with only what a live session would know `ageMs` after `step`. */
function actBetweenTurns(run: Run, step: Step, ageMs: number): void {
  const { levers, outcome, requests, changedAt } = run;
  const plan = planSweep(run, step);
  const { action } = decideLongSession({
    contextTokens: tokensAfter(run, step),
    prefixTokens: run.prefixTokens,
    sweep: { items: plan.items.length, freedTokens: plan.freedTokens },
    prices: step.prices,
    cache: { ageMs, lifetimeMs: step.cacheLifetimeMs },
    requests,
    spent: run.recordedUsd - outcome.savedUsd,
    requestsSinceChange: changedAt === undefined ? undefined : requests - changedAt,
    lastChange: run.context.sweptTokens > 0 ? 'sweep' : 'summary',
    sweptTokens: run.context.sweptTokens,
    fetchBacks: { moved: outcome.sweptItems, fetched: outcome.sweptFetchBacks },
    maxRisk: levers.maxRisk ?? 0,
    compactFromTokens: levers.summary?.compactFromTokens ?? Number.POSITIVE_INFINITY,
  });
  if (action === 'sweep') sweep(run, plan);
  // As in a live session, no summary is paid for while the user is away.
  else if (action === 'compact' && levers.summary && ageMs === 0) summarise(run, step, levers.summary.charge);
  if (run.change) run.changedAt = requests;
}

/** What a request would have paid less for the context that it took over from `previous`. */
function carryingSaving(run: Run, previous: Step, { carryPrice, prices, contextTokens }: Step): number {
  const removed = Math.min(run.context.removedTokens, contextTokens - run.prefixTokens);
  const kept = Math.max(0, previous.contextTokens - removed - run.prefixTokens);
  // A sweep makes this request write all that was kept. A summary's charge has written it already.
  const keptPrice = run.change ? { sweep: prices.cacheWrite, summary: prices.cacheRead }[run.change] : carryPrice;
  return removed * carryPrice - kept * (keptPrice - carryPrice);
}

function takeStep(run: Run, step: Step): void {
  const { context } = run;
  // A copied request shapes the context, but what it saved and cost is counted in the transcript it came from.
  const outcome = step.isCopy ? newOutcome() : run.outcome;
  for (const { callId, rule, wholeTokens, shownTokens } of step.spills) {
    context.sight.hide({ part: 'hidden', callId }, { tokens: wholeTokens, since: run.requests, rule });
    context.removedTokens += wholeTokens - shownTokens;
    outcome.savedUsd += (wholeTokens - shownTokens) * step.prices.cacheWrite;
  }
  for (const fetched of context.sight.fetchFor(step.needs, run.requests, run.levers.windowRequests)) {
    outcome.savedUsd -= extraRequestCost(tokensAfter(run, step), step.prices) + fetched.tokens * step.prices.cacheWrite;
    context.removedTokens -= fetched.tokens;
    if (fetched.rule === undefined) outcome.sweptFetchBacks++;
    else outcome.fetchBacks.push(fetched);
  }
}

/** Plays one agent's recorded requests again, and prices the difference that the levers would have made. */
export function simulate(steps: readonly Step[], levers: Levers): Outcome {
  const outcome = newOutcome();
  const prefixTokens = Number.POSITIVE_INFINITY;
  const run: Run = {
    levers,
    outcome,
    context: newContext(0),
    prefixTokens,
    requests: 0,
    recordedUsd: 0,
    sizes: new Map(),
  };
  for (const [at, step] of steps.entries()) {
    const [previous, next] = [steps[at - 1], steps[at + 1]];
    run.prefixTokens = Math.min(run.prefixTokens, step.contextTokens);
    if (previous && step.opensContext) {
      run.context = newContext(0);
      run.changedAt = run.requests;
    } else if (previous && !step.isCopy) outcome.savedUsd += carryingSaving(run, previous, step);
    run.change = undefined;
    takeStep(run, step);
    run.context.messages.push(...step.sent, step.reply);
    run.requests++;
    run.recordedUsd += step.costUsd;
    if (step.isCopy || step.reply.calls.length > 0 || !(levers.sweep || levers.summary)) continue;
    actBetweenTurns(run, step, 0);
    const idleMs = next ? next.usage.at - step.usage.at : 0;
    if (idleMs >= step.cacheLifetimeMs) actBetweenTurns(run, step, idleMs);
  }
  return outcome;
}
