import { decideLongSession, type LongSessionDecision } from '../../compression/policy/decide.ts';
import { chooseSweep, notePlan, noteSweep, sweptInput } from '../../compression/policy/sweep.ts';
import { contextAfterSummary, extraRequestCost, hostSummaryCost, STUB_TOKENS, summaryCost } from '../../cost/costs.ts';
import { isCacheWarm, noteSummary } from '../../cost/thread-state.ts';
import { inputTokens, newContext, type Run } from './simulation.ts';
import type { Step } from './steps.ts';

/** A recorded summary this near to the host's limit is taken to be the host's own doing. */
const LIMIT_TOLERANCE = 0.05;

function decide(
  { state, scenario, isSubagent }: Run,
  now: number,
  hostIsCompacting: boolean,
): LongSessionDecision['action'] {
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
export function shrinkIfDue(run: Run, step: Step): boolean {
  const hostIsCompacting = inputTokens(run, step) >= (run.scenario.compactsAt ?? Number.POSITIVE_INFINITY);
  if (decide(run, step.startedAt, hostIsCompacting) === 'sweep' && trySweep(run, step, hostIsCompacting)) return true;
  if (decide(run, step.startedAt, hostIsCompacting) !== 'compact') return false;
  summarise(run, step);
  return true;
}

/** Whether the host summarised here only because the context had reached its limit, which a swept one would not have. */
export function escapesSummary({ scenario, context }: Run, previous: Step): boolean {
  const limit = scenario.compactsAt ?? Number.POSITIVE_INFINITY;
  const wasAtLimit = Math.abs(previous.inputTokens / limit - 1) < LIMIT_TOLERANCE;
  return wasAtLimit && previous.inputTokens - context.removedTokens < (1 - LIMIT_TOLERANCE) * limit;
}

/** Goes on with a context that is now larger than the recorded one, and gives how much of it is cached. */
export function skipSummary(run: Run, previous: Step, step: Step): number {
  const { state, context, outcome } = run;
  outcome.savedUsd += hostSummaryCost(previous.inputTokens, state.prefixTokens, step.prices);
  context.removedTokens = step.inputTokens - state.contextTokens;
  context.messages.push(...step.sent.filter(({ isSummary }) => !isSummary));
  return isCacheWarm(state, step.startedAt) ? state.contextTokens : step.usage.cacheRead;
}
