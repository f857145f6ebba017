import { isSweptModel } from '../../compression/sweep/routes.ts';
import { dueSweepTokens, noteSweep } from '../../compression/sweep/weigh.ts';
import { total } from '../../core/lists.ts';
import {
  contextAfterSummary,
  extraRequestCost,
  NOTES_TOKENS,
  type Rereading,
  SUMMARY_REREADING,
  SWEEP_REREADING,
  summaryCost,
} from '../../cost/costs.ts';
import { isCacheWarm, isIdleSummaryDue, noteSummary } from '../../cost/thread-state.ts';
import { inputTokens, type Run, trimmedTokens } from './run.ts';
import type { Step } from './threads.ts';

/** A recorded summary this near to the client's threshold is taken to be the client's own doing. */
const NEAR_THRESHOLD = 0.95;
/** Re-reading is charged at once, so a low threshold would otherwise be passed again at every request. */
const MIN_REQUESTS_BETWEEN = 15;

const charged = ({ isHarsh }: Run, usual: Rereading): Rereading =>
  isHarsh ? { tokens: 2 * usual.tokens, requests: 2 * usual.requests } : usual;

const notesTokens = ({ levers }: Run): number => (levers.includes('notes') ? NOTES_TOKENS : 0);

function threshold({ client, levers, settings }: Run): number {
  const own = client?.compactsAt ?? Number.POSITIVE_INFINITY;
  const isAuto = levers.includes('summaries') && !client?.isWindowChosen;
  return isAuto ? Math.min(own, settings['longSessions.compactFromTokens']) : own;
}

function paySummary(run: Run, step: Step, contextTokens: number, isWarm: boolean, rereading: Rereading): void {
  const prefixTokens = run.prefixTokens - trimmedTokens(run);
  run.outcome.costUsd += summaryCost({ contextTokens, prefixTokens, isWarm }, step.prices, rereading);
}

/** Follows a recorded fall in the context, unless its size forced a summary that this smaller one would have escaped. */
export function followCompaction(run: Run, previous: Step, step: Step, at: number): boolean {
  const { client, state } = run;
  const wasForced = previous.inputTokens >= NEAR_THRESHOLD * (client?.compactsAt ?? Number.POSITIVE_INFINITY);
  if (step.after && wasForced && state.contextTokens < NEAR_THRESHOLD * threshold(run)) {
    run.removedTokens = step.inputTokens - state.contextTokens;
    return false;
  }
  const isSummary = client !== undefined && step.after === 'summary';
  const isWarm = isCacheWarm(state, step.startedAt) || isIdleSummaryDue(client, state, step.startedAt);
  // No transcript logs the summary's own request. What was read again after it is in the recording.
  if (isSummary) paySummary(run, step, state.contextTokens, isWarm, { tokens: 0, requests: 0 });
  run.removedTokens = trimmedTokens(run) - (isSummary ? notesTokens(run) : 0);
  Object.assign(run, { state: noteSummary(state), wholeFrom: at });
  return true;
}

/** The client's summary of a long context: while the user is away, or at its threshold. */
function summariseIfDue(run: Run, previous: Step, step: Step, at: number): boolean {
  const { client, state, thread } = run;
  const tokens = inputTokens(run, step);
  const isIdle =
    previous.waitsFor === 'prompt' && !thread.isSubagent && isIdleSummaryDue(client, state, step.startedAt);
  const isFull =
    tokens >= threshold(run) && (state.requestsSinceChange ?? MIN_REQUESTS_BETWEEN) >= MIN_REQUESTS_BETWEEN;
  if (!client || !(isIdle || isFull)) return false;
  const isOurs = !isIdle && tokens < client.compactsAt;
  const rereading = isOurs ? charged(run, SUMMARY_REREADING) : SUMMARY_REREADING;
  const summarised = isIdle ? Math.min(state.contextTokens, tokens) : tokens;
  paySummary(run, step, summarised, isIdle || isCacheWarm(state, step.startedAt), rereading);
  const left = contextAfterSummary(run.prefixTokens - trimmedTokens(run), rereading) + notesTokens(run);
  run.removedTokens += summarised - left;
  run.outcome.summaries += Number(isOurs);
  Object.assign(run, { state: noteSummary(state), wholeFrom: at });
  return true;
}

function sweepIfDue(run: Run, previous: Step, step: Step, at: number): boolean {
  const { levers, settings, state, thread } = run;
  const { model } = step.usage;
  if (!levers.includes('sweeps') || previous.waitsFor !== 'prompt' || !isSweptModel(model)) return false;
  const keptFrom = Math.max(run.wholeFrom, at - settings['longSessions.keepRecent']);
  const planned = total(thread.steps.slice(run.wholeFrom, keptFrom), ({ sweepable }) => sweepable?.freedTokens ?? 0);
  const freed = dueSweepTokens(state, planned, { now: step.startedAt, model }, settings);
  if (freed === 0) return false;
  const rereading = charged(run, SWEEP_REREADING);
  run.removedTokens += freed - rereading.tokens;
  run.outcome.costUsd += rereading.requests * extraRequestCost(inputTokens(run, step), step.prices);
  run.outcome.sweeps++;
  Object.assign(run, { state: noteSweep(state, freed), wholeFrom: keptFrom });
  return true;
}

/** Does what the client and the policies would before a request, and says whether that changed the history. */
export function shrinkIfDue(run: Run, previous: Step, step: Step, at: number): boolean {
  return summariseIfDue(run, previous, step, at) || sweepIfDue(run, previous, step, at);
}
