import { total } from '../../core/lists.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import {
  CACHED_PREFIX_SHARE,
  contextAfterSummary,
  extraRequestCost,
  rewriteCost,
  SUMMARY_OUTPUT_TOKENS,
  SUMMARY_REREADING,
  SWEEP_REREADING,
  summaryCost,
} from '../../cost/costs.ts';
import { isIdleSummaryDue } from '../../cost/thread-state.ts';
import { tokenScale } from '../../cost/token-scale.ts';
import type { ClientSetup } from '../../sessions/reader.ts';
import type { LedgerRow } from '../../store/ledger.ts';
import { asLeft, type PricedRequest, wasWarm } from './carrying.ts';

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
  /** The host's own summary is taken to be as long as the latest real one. */
  summaryTokens: number;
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

function summaryTokens({ sent, usage }: PricedRequest): number {
  return total(sent, ({ isSummary, text }) => (isSummary ? estimateTokens(text) : 0)) * tokenScale(usage.model);
}

/** The request that wrote the summary with which `request` opens. Claude Code logs no usage for it. */
export function summaryRequestCost(previous: PricedRequest, request: PricedRequest, client?: ClientSetup): number {
  const { prices, startedAt } = request;
  const isWarm = wasWarm(previous, request) || isIdleSummaryDue(client, asLeft(previous), startedAt);
  return (
    previous.inputTokens * (isWarm ? prices.cacheRead : prices.cacheWrite) + summaryTokens(request) * prices.output
  );
}

/** What a change cost that no ledger row or request shows: the summary itself, and reading that leaves no trace. */
function hiddenCost(lever: ChangeLever, previous: PricedRequest, request: PricedRequest): number {
  const { prices, inputTokens } = request;
  const { tokens, requests } = lever === 'sweeps' ? SWEEP_REREADING : SUMMARY_REREADING;
  const rereading = rewriteCost(tokens, prices) + requests * extraRequestCost(inputTokens, prices);
  return rereading + (lever === 'sweeps' ? 0 : summaryRequestCost(previous, request));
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
  baseline.summaryTokens = summaryTokens(request) || baseline.summaryTokens;
  baseline.lever = lever;
  baseline.compactsAt = rows.find(({ compactsAt }) => compactsAt)?.compactsAt ?? baseline.compactsAt;
  baseline.extraTokens += freed - reread;
  const lostHits = Math.min(cached, inputTokens + baseline.extraTokens + reread) - usage.cacheRead;
  const notWritten = (baseline.extraTokens + reread) * prices.cacheWrite - reread * prices.cacheRead;
  return notWritten - rewriteCost(lostHits, prices) - (freed > 0 ? hiddenCost(lever, previous, request) : 0);
}

/**
 * Without us the host would have summarised a context of this size before the request. Gives what that and the request's
 * input would have cost, less what the input did cost. The smaller context is the baseline from now on.
 */
function auditHostSummary(
  baseline: Baseline,
  { inputTokens, prices, usage }: PricedRequest,
  sizes: { contextTokens: number; prefixTokens: number; isWarm: boolean },
): number {
  const unwritten = SUMMARY_OUTPUT_TOKENS - baseline.summaryTokens;
  const after = contextAfterSummary(sizes.prefixTokens) - unwritten;
  const hit = Math.min(usage.cacheRead, inputTokens);
  const lostHits = hit - Math.min(hit, CACHED_PREFIX_SHARE * sizes.prefixTokens);
  baseline.extraTokens = after - inputTokens;
  const summary = summaryCost(sizes, prices) - unwritten * prices.output;
  return summary + baseline.extraTokens * prices.cacheWrite + rewriteCost(lostHits, prices);
}

/** The size at which the host would have summarised before this request, where the real context was too small for that. */
function hostSummary(
  { extraTokens, compactsAt }: Baseline,
  previous: PricedRequest,
  request: PricedRequest,
  client: ClientSetup | undefined,
): { contextTokens: number; isWarm: boolean } | undefined {
  const isIdleAt = (contextTokens: number): boolean =>
    previous.reply.calls.length === 0 &&
    isIdleSummaryDue(client, { ...asLeft(previous), contextTokens }, request.startedAt);
  const [before, now] = [previous.inputTokens + extraTokens, request.inputTokens + extraTokens];
  if (isIdleAt(before) && !isIdleAt(previous.inputTokens)) return { contextTokens: before, isWarm: true };
  return extraTokens > 0 && now >= compactsAt ? { contextTokens: now, isWarm: wasWarm(previous, request) } : undefined;
}

/** Prices the sweeps and summaries that Spillway started. `changes` has their rows, by the request that came next. */
export function auditChanges(
  requests: readonly PricedRequest[],
  changes: ReadonlyMap<number, readonly LedgerRow[]>,
  client: ClientSetup | undefined,
): ChangesAudit {
  const savedUsd = { sweeps: 0, summaries: 0 };
  const compactsAt = client?.compactsAt ?? Number.POSITIVE_INFINITY;
  const baseline: Baseline = { extraTokens: 0, lever: 'sweeps', compactsAt, summaryTokens: SUMMARY_OUTPUT_TOKENS };
  const prefixTokens = requests[0]?.inputTokens ?? 0;
  const unchanged = requests.map((request, at) => {
    const [previous, rows] = [requests[at - 1], changes.get(at)];
    if (!previous) return request;
    if (rows) {
      const saved = auditChange(baseline, rows, previous, request);
      savedUsd[baseline.lever] += saved;
      const { cacheRead, cacheWrite } = request.prices;
      return { ...request, opensContext: false, carryPrice: wasWarm(previous, request) ? cacheRead : cacheWrite };
    }
    if (request.opensContext) baseline.extraTokens = 0;
    const summary = hostSummary(baseline, previous, request, client);
    savedUsd[baseline.lever] += summary
      ? auditHostSummary(baseline, request, { ...summary, prefixTokens })
      : baseline.extraTokens * request.carryPrice;
    return summary ? { ...request, opensContext: true } : request;
  });
  return { savedUsd, unchanged };
}
