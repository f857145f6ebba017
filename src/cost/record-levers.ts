import type { Runtime } from '../config/runtime.ts';
import type { Origin } from '../core/events.ts';
import { estimateTokens } from '../core/token-estimate.ts';
import { type LedgerRow, recordInLedger } from '../store/ledger.ts';
import { tokenScale } from './token-scale.ts';

// What a live session writes in the ledger, so that `stats` can price each way of saving from the transcript.
// Give `origin.model`, `origin.transcript`, and `origin.agent` for a subagent.

export const SWEEP_RULE = 'sweep';

export interface SweptPart {
  callId: string;
  tool: string;
  artifact: string;
  /** The size of what moved, in the model's tokens. */
  tokens: number;
  /** What stands in its place. */
  stub: string;
}

type Usage = NonNullable<LedgerRow['usage']>;

/** The ledger counts in `o200k_base` tokens. */
const inLedgerTokens = (tokens: number, { model }: Origin): number => Math.round(tokens / tokenScale(model));

/**
 * Call once the swept history is in place, before the next request. `compactsAt` is the size at which the host would have
 * summarised by itself, past which a sweep earns nothing.
 */
export function recordSweep(
  runtime: Runtime,
  origin: Origin,
  { parts, thinkingTokens, compactsAt }: { parts: readonly SweptPart[]; thinkingTokens: number; compactsAt?: number },
): void {
  for (const { tokens, stub, ...about } of parts) {
    const sizes = { baseline: inLedgerTokens(tokens, origin), returned: estimateTokens(stub) };
    recordInLedger(runtime, origin, { op: 'sweep', rule: SWEEP_RULE, ...about, ...sizes });
  }
  const baseline = inLedgerTokens(thinkingTokens, origin);
  recordInLedger(runtime, origin, { op: 'thinking', rule: SWEEP_RULE, baseline, returned: 0, compactsAt });
}

/** Call when a summary that Spillway started is in place. The transcript gives the sizes. */
export function recordSummary(runtime: Runtime, origin: Origin, { compactsAt }: { compactsAt?: number } = {}): void {
  recordInLedger(runtime, origin, { op: 'summary', baseline: 0, returned: 0, compactsAt });
}

/** Call when a ping has been answered, with the origin of the thread that it kept warm. */
export function recordPing(runtime: Runtime, origin: Origin, usage: Usage): void {
  recordInLedger(runtime, origin, { op: 'ping', baseline: 0, returned: 0, usage });
}

/** A fork reads the context and adds nothing to it. In tokens it counts as what it did not read from the cache. */
export function recordFork(runtime: Runtime, origin: Origin, usage: Usage): void {
  const returned = inLedgerTokens(usage.input + usage.cacheWrite5m + usage.cacheWrite1h + usage.output, origin);
  recordInLedger(runtime, origin, { op: 'fork', baseline: 0, returned, usage });
}

/** Call once for each thread that starts with tools deferred. `tokensByTool` has their sizes in the model's tokens. */
export function recordDeferral(runtime: Runtime, origin: Origin, tokensByTool: Record<string, number>): void {
  for (const [tool, tokens] of Object.entries(tokensByTool))
    recordInLedger(runtime, origin, { op: 'defer', tool, baseline: inLedgerTokens(tokens, origin), returned: 0 });
}

/** Call once for each thread that starts with a shortened listing, with the text of the listings before and after. */
export function recordBriefListing(runtime: Runtime, origin: Origin, whole: string, brief: string): void {
  recordInLedger(runtime, origin, { op: 'listing', baseline: estimateTokens(whole), returned: estimateTokens(brief) });
}

/** Call when a thread has been moved to the 1-hour cache, before its next request. */
export function recordLongerLifetime(runtime: Runtime, origin: Origin): void {
  recordInLedger(runtime, origin, { op: 'lifetime', baseline: 0, returned: 0 });
}

/** Call at the end of a turn of which the host keeps no transcript, with the usage of all its requests. */
export function recordTurn(runtime: Runtime, origin: Origin, usage: Usage): void {
  recordInLedger(runtime, origin, { op: 'turn', baseline: 0, returned: 0, usage });
}
