import * as z from 'zod/mini';
import type { Runtime } from '../../config/runtime.ts';
import { groupedBy } from '../../core/lists.ts';
import { markersIn } from '../../core/marker.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import type { RequestUsage } from '../../core/usage.ts';
import { extraRequestCost } from '../../cost/costs.ts';
import { costOf, likelyCost, type Prices } from '../../cost/prices.ts';
import { SWEEP_RULE } from '../../cost/record-levers.ts';
import { tokenScale } from '../../cost/token-scale.ts';
import type { ClientSetup, TranscriptReader } from '../../sessions/reader.ts';
import { distinctRequests, originalsOf } from '../../sessions/request-set.ts';
import { type Thread, toThread, usageOf } from '../../sessions/thread.ts';
import { type LedgerRow, ledgerRowSchema } from '../../store/ledger.ts';
import { usageHistory } from '../usage/history.ts';
import { lifetimePrices, type PricedRequest, priceRequests } from './carrying.ts';
import { auditChanges, changesHistory, summaryRequestCost } from './history-changes.ts';
import type { Lever } from './levers.ts';
import { deferralSaving, lifetimeSaving, rewritesSpared } from './prompt-cache.ts';
import { isFetchBack } from './tally.ts';

/** What a session's transcripts say about its ledger rows. */
export const auditSchema = z.object({
  /** Replacements that the model was sent. */
  confirmed: z.number(),
  /** Replacements that the host dropped. They earn nothing. */
  dropped: z.array(ledgerRowSchema),
  savedUsd: z.number(),
  /** The parts of `savedUsd` that a way of saving accounts for. The rest is what memories, recall and forks cost. */
  byLever: z.optional(z.record(z.string(), z.number())),
  billUsd: z.number(),
  requests: z.number(),
  unpricedRequests: z.number(),
  hasNoTranscript: z.optional(z.boolean()),
});

export type Audit = z.infer<typeof auditSchema>;

/** A session's own transcript, or that of one of its subagents. */
export interface ThreadFile {
  path: string;
  agent?: string;
}

export function newAudit(): Audit {
  return { confirmed: 0, dropped: [], savedUsd: 0, byLever: {}, billUsd: 0, requests: 0, unpricedRequests: 0 };
}

export function credit(audit: Audit, lever: Lever | undefined, usd: number): void {
  audit.savedUsd += usd;
  if (lever) audit.byLever = { ...audit.byLever, [lever]: (audit.byLever?.[lever] ?? 0) + usd };
}

export function addToBill(audit: Audit, usages: readonly RequestUsage[], table: Prices): void {
  for (const usage of usages) {
    audit.requests++;
    audit.billUsd += likelyCost(table, usage);
    if (costOf(table, usage) === undefined) audit.unpricedRequests++;
  }
}

/** A preview names its artifact. A capped read does not, but then its size shows which text was sent. */
function hasArrived({ artifact, baseline, returned }: LedgerRow, text: string): boolean {
  if (artifact !== undefined && text.includes(artifact)) return true;
  const tokens = estimateTokens(text);
  return Math.abs(tokens - returned) < Math.abs(baseline - returned) / 10;
}

/** A fork or a ping. Version 0.1.0 recorded a fork only as the cache writes that would cost about the same. */
function ownRequestCost(
  { usage, model, returned }: LedgerRow,
  nearest: PricedRequest | undefined,
  table: Prices,
): number {
  if (usage) return likelyCost(table, { ...usage, model: model ?? nearest?.usage.model ?? '' });
  return nearest ? returned * tokenScale(nearest.usage.model) * nearest.prices.cacheWrite : 0;
}

/** The number of the first request that was answered after a row was written, or -1. */
function nextRequest(requests: readonly PricedRequest[], row: LedgerRow): number {
  return requests.findIndex(({ usage }) => usage.at >= row.at);
}

export function leverOfText(row: LedgerRow): Lever | undefined {
  if (row.rule === SWEEP_RULE) return 'sweeps';
  if (row.op === 'listing') return 'brief_listings';
  if (row.op === 'checkpoint') return 'notes';
  return row.op === 'spill' || isFetchBack(row) ? 'shortening' : undefined;
}

/** Rows that made a text of the conversation shorter, or added one. */
function auditTexts(
  thread: Thread,
  requests: readonly PricedRequest[],
  rows: readonly LedgerRow[],
  audit: Audit,
): void {
  const lifetimes = lifetimePrices(requests);
  const results = new Map(
    [...requests.map(({ sent }) => sent), thread.unsent].flatMap((messages, at) =>
      messages.flatMap((message) => message.results.map(({ callId, text }) => [callId, { at, text }] as const)),
    ),
  );
  // Some hosts give a hook no call id. A preview is then known by the artifact that it names.
  const previews = new Map([...results.values()].map((result) => [markersIn(result.text)[0]?.id ?? '', result]));
  const listed = new Set<string>();
  for (const row of rows) {
    const named = row.op === 'spill' && row.artifact ? previews.get(row.artifact) : undefined;
    const result = results.get(row.callId ?? '') ?? named;
    // A spill with no baseline only added text beside the result, so it is a cost whatever the result holds.
    if (row.op === 'spill' && row.baseline > 0) {
      if (!result) continue;
      if (!hasArrived(row, result.text)) {
        audit.dropped.push(row);
        continue;
      }
      audit.confirmed++;
    }
    const at = result?.at ?? nextRequest(requests, row);
    const request = requests[at];
    if (!request) continue;
    if (row.op === 'listing') {
      // A resume records the listing again, though the context holds it once.
      const key = `${requests.slice(0, at + 1).findLastIndex(({ opensContext }) => opensContext)} ${row.baseline}`;
      if (listed.has(key)) continue;
      listed.add(key);
    }
    const { usage, prices, inputTokens } = request;
    const carrying = (row.baseline - row.returned) * tokenScale(usage.model) * (lifetimes[at] ?? 0);
    credit(audit, leverOfText(row), carrying - (isFetchBack(row) ? extraRequestCost(inputTokens, prices) : 0));
  }
}

function kindOfRow(row: LedgerRow): 'change' | 'request' | 'defer' | 'text' {
  if (row.op === 'fork' || row.op === 'ping') return 'request';
  if (row.op === 'defer') return 'defer';
  return changesHistory(row) ? 'change' : 'text';
}

function auditThread(
  thread: Thread,
  rows: readonly LedgerRow[],
  table: Prices,
  client: ClientSetup | undefined,
  audit: Audit,
): void {
  const requests = priceRequests(thread.requests, table);
  const kinds = groupedBy(rows, kindOfRow);
  const next = (row: LedgerRow): number => nextRequest(requests, row);
  const { savedUsd, unchanged } = auditChanges(requests, groupedBy(kinds.get('change') ?? [], next), client);
  credit(audit, 'sweeps', savedUsd.sweeps);
  credit(audit, 'summaries', savedUsd.summaries);
  credit(audit, 'deferred_tools', deferralSaving(requests, kinds.get('defer') ?? []));
  credit(audit, 'pings', rewritesSpared(requests, new Set(rows.filter(({ op }) => op === 'ping').map(next))));
  const moved = rows.find(({ op }) => op === 'lifetime');
  if (moved) credit(audit, 'cache_lifetime', lifetimeSaving(requests, moved.at));
  for (const row of kinds.get('request') ?? []) {
    const cost = ownRequestCost(row, requests[next(row)] ?? requests.at(-1), table);
    credit(audit, row.op === 'ping' ? 'pings' : undefined, -cost);
    audit.billUsd += cost;
  }
  for (const [at, request] of requests.entries()) {
    const previous = requests[at - 1];
    if (client && previous && request.after === 'summary')
      audit.billUsd += summaryRequestCost(previous, request, client);
  }
  auditTexts(thread, unchanged, kinds.get('text') ?? [], audit);
}

/** Checks one session's rows against its transcripts, and prices them by the requests that carried them. */
export type Auditor = (files: readonly ThreadFile[], rows: readonly LedgerRow[]) => Audit;

export function auditorFor(runtime: Runtime, reader: TranscriptReader, table: Prices): Auditor {
  const client = reader.levers?.setup(runtime.env, runtime.project.root);
  // Where a fork's copies do not name the session that paid for them, the history tells them by their time.
  const paid = reader.copyGapMs === undefined ? [] : usageHistory(runtime, {}, [reader]).requests;
  const paidAt = groupedBy(paid, ({ at }) => at);
  return (files, rows) => {
    const audit = newAudit();
    const usages = files.flatMap(({ path, agent }) => {
      const thread = toThread(reader.read(path));
      const own = rows.filter((row) => row.agent === agent);
      auditThread(thread, own, table, agent && client ? { ...client, idleSummary: undefined } : client, audit);
      // A fork starts with copies of requests that another session paid for.
      const session = thread.requests.at(-1)?.usage.session;
      return usageOf(thread).filter((usage) => (usage.session ?? session) === session);
    });
    const copies = originalsOf([...usages.flatMap(({ at }) => paidAt.get(at) ?? []), ...usages], reader.copyGapMs);
    addToBill(audit, distinctRequests(usages.filter((each) => !copies.has(each))), table);
    return audit;
  };
}
