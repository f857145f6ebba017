import { total } from '../../core/lists.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import {
  contextAfterSummary,
  extraRequestCost,
  HOST_SUMMARY_REREADING,
  hostSummaryCost,
  rewriteCost,
  SUMMARY_REREADING,
  SWEEP_REREADING,
} from '../../cost/costs.ts';
import { tokenScale } from '../../cost/token-scale.ts';
import type { LedgerRow } from '../../store/ledger.ts';
import { type PricedRequest, wasWarm } from './carrying.ts';

type ChangeLever = 'sweeps' | 'summaries';

interface ChangesAudit {
  savedUsd: Record<ChangeLever, number>;
  /** The requests as they would have carried a token without our changes, for pricing everything else. */
  unchanged: PricedRequest[];
}

/** The context as it would have been without our changes. */
interface Baseline {
  /** By how much it is larger than the real one. It is negative once the host would have summarised. */
  extraTokens: number;
  /** The latest change, which takes the credit from then on. */
  lever: ChangeLever;
  compactsAt: number;
}

export const changesHistory = ({ op }: LedgerRow): boolean => op === 'sweep' || op === 'thinking' || op === 'summary';

function sentTokens({ sent, usage }: PricedRequest): number {
  const texts = sent.flatMap(({ text, results, isSummary }) =>
    isSummary ? [] : [text, ...results.map((each) => each.text)],
  );
  return total(texts, estimateTokens) * tokenScale(usage.model);
}

/** A sweep is credited with the drop that the transcript shows, up to what it recorded. */
function freedTokens(rows: readonly LedgerRow[], previous: PricedRequest, request: PricedRequest): number {
  const drop = previous.inputTokens + previous.outputTokens + sentTokens(request) - request.inputTokens;
  const recorded = total(rows, ({ baseline, returned }) => baseline - returned) * tokenScale(request.usage.model);
  return Math.max(0, rows.some(({ op }) => op === 'summary') ? drop : Math.min(drop, recorded));
}

/** What a change cost that no ledger row or request shows: the summary itself, and reading that leaves no trace. */
function hiddenCost(lever: ChangeLever, previous: PricedRequest, request: PricedRequest): number {
  const { prices, inputTokens, sent, usage } = request;
  const { tokens, requests } = lever === 'sweeps' ? SWEEP_REREADING : SUMMARY_REREADING;
  const rereading = rewriteCost(tokens, prices) + requests * extraRequestCost(inputTokens, prices);
  if (lever === 'sweeps') return rereading;
  const summaries = sent.filter(({ isSummary }) => isSummary);
  const written = total(summaries, ({ text }) => estimateTokens(text)) * tokenScale(usage.model);
  const readPrice = wasWarm(previous, request) ? prices.cacheRead : prices.cacheWrite;
  return rereading + previous.inputTokens * readPrice + written * prices.output;
}

/** What the request after a change saved, less what it paid to write the changed history. Updates `baseline`. */
function auditChange(
  baseline: Baseline,
  rows: readonly LedgerRow[],
  previous: PricedRequest,
  request: PricedRequest,
): number {
  const { prices, inputTokens, usage } = request;
  const freed = freedTokens(rows, previous, request);
  const lever = rows.some(({ op }) => op === 'summary') ? 'summaries' : 'sweeps';
  const cached = wasWarm(previous, request) ? previous.inputTokens + baseline.extraTokens : usage.cacheRead;
  const reread = freed > 0 ? (lever === 'sweeps' ? SWEEP_REREADING : SUMMARY_REREADING).tokens : 0;
  baseline.lever = lever;
  baseline.compactsAt = rows.find(({ compactsAt }) => compactsAt)?.compactsAt ?? baseline.compactsAt;
  baseline.extraTokens += freed - reread;
  const lostHits = Math.min(cached, inputTokens + baseline.extraTokens + reread) - usage.cacheRead;
  const notWritten = (baseline.extraTokens + reread) * prices.cacheWrite - reread * prices.cacheRead;
  return notWritten - rewriteCost(lostHits, prices) - (freed > 0 ? hiddenCost(lever, previous, request) : 0);
}

/** Without us the host would have summarised here. That is a cost spared, and its smaller context is the baseline from now on. */
function auditHostSummary(baseline: Baseline, { inputTokens, prices }: PricedRequest, prefixTokens: number): number {
  const contextTokens = inputTokens + baseline.extraTokens;
  const after = contextAfterSummary(prefixTokens, HOST_SUMMARY_REREADING);
  baseline.extraTokens = after - inputTokens;
  // This request's read of the whole context is credited already, and stands for the summary's.
  const cost = hostSummaryCost(contextTokens, prefixTokens, prices) - contextTokens * prices.cacheRead;
  return cost + (after - prefixTokens) * prices.cacheWrite;
}

/** Prices the sweeps and summaries that Spillway started. `changes` has their rows, by the request that came next. */
export function auditChanges(
  requests: readonly PricedRequest[],
  changes: ReadonlyMap<number, readonly LedgerRow[]>,
  compactsAt: number = Number.POSITIVE_INFINITY,
): ChangesAudit {
  const savedUsd = { sweeps: 0, summaries: 0 };
  const baseline: Baseline = { extraTokens: 0, lever: 'sweeps', compactsAt };
  const unchanged = requests.map((request, at) => {
    const [previous, rows] = [requests[at - 1], changes.get(at)];
    let carried = request;
    if (previous && rows) {
      const saved = auditChange(baseline, rows, previous, request);
      savedUsd[baseline.lever] += saved;
      const { cacheRead, cacheWrite } = request.prices;
      carried = { ...request, opensContext: false, carryPrice: wasWarm(previous, request) ? cacheRead : cacheWrite };
    } else if (request.opensContext) baseline.extraTokens = 0;
    else savedUsd[baseline.lever] += baseline.extraTokens * request.carryPrice;
    if (baseline.extraTokens <= 0 || request.inputTokens + baseline.extraTokens < baseline.compactsAt) return carried;
    savedUsd[baseline.lever] += auditHostSummary(baseline, request, requests[0]?.inputTokens ?? 0);
    return { ...carried, opensContext: true };
  });
  return { savedUsd, unchanged };
}
