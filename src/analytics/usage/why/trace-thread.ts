import { total } from '../../../core/lists.ts';
import { estimateTokens } from '../../../core/token-estimate.ts';
import { contextTokens, type RequestUsage } from '../../../core/usage.ts';
import type { Prices } from '../../../cost/prices.ts';
import { tokenScale } from '../../../cost/token-scale.ts';
import type { ModelRequest } from '../../../sessions/thread.ts';
import type { Request } from '../request.ts';
import { type ByCause, CAUSES, noCauses } from './causes.ts';
import { type CacheMiss, chargeFor } from './request-charge.ts';

/** What is kept of a call between reports. Its command or path is not, as the host may delete the transcript. */
export interface CallName {
  tool: string;
  /** Of a shell command, masked. */
  family?: string;
  /** The same in every copy of the call. Some hosts number their calls afresh in each session. */
  key: string;
}

/** What a request added to its context. */
export interface Growth extends Pick<ModelRequest, 'usage' | 'opensContext'> {
  tokens: ByCause;
  results: (CallName & { tokens: number })[];
}

/** Older clients often log a reply's length before it is complete. */
function replyTokens({ usage, reply }: ModelRequest): number {
  const text = reply.text + JSON.stringify(reply.calls.map(({ input }) => input));
  return Math.max(usage.output, estimateTokens(text) * tokenScale(usage.model));
}

/**
 * The sum is the host's own count. It is shared out by estimate: first to tool results, then to the previous reply, and
 * the rest to prompts, or to the set-up where the context is new.
 */
export function growthOf(
  request: ModelRequest,
  before: ModelRequest | undefined,
  names: Map<string, CallName>,
): Growth {
  const { usage, opensContext, sent } = request;
  const previous = opensContext ? undefined : before;
  const tokens = noCauses();
  let left = Math.max(0, contextTokens(usage) - (previous ? contextTokens(previous.usage) : 0));
  const take = (wanted: number): number => {
    const taken = Math.min(left, wanted);
    left -= taken;
    return taken;
  };
  const sizeOf = ({ text }: { text: string }): number => estimateTokens(text) * tokenScale(usage.model);
  if (!previous) {
    const typed = sent.slice(sent.findLastIndex(({ isSummary }) => isSummary) + 1);
    tokens.prompts = take(total(typed, sizeOf));
    tokens.setUp = left;
    return { usage, opensContext, tokens, results: [] };
  }
  const estimates = sent.flatMap(({ results }) => results).map((result) => ({ ...result, size: sizeOf(result) }));
  const estimated = total(estimates, ({ size }) => size);
  tokens.toolResults = take(estimated);
  tokens.earlierReplies = take(replyTokens(previous));
  tokens.prompts = left;
  const fit = tokens.toolResults / Math.max(1, estimated);
  const nameOf = (callId: string): CallName => names.get(callId) ?? { tool: '(unknown)', key: callId };
  const results = estimates.map(({ callId, size }) => ({ ...nameOf(callId), tokens: size * fit }));
  return { usage, opensContext, tokens, results };
}

export interface TracedRequest {
  request: Request;
  cost: ByCause;
  miss?: CacheMiss;
}

export interface TracedCall extends CallName {
  tokens: number;
  /** Of its result: sent once, then carried by every request until a compaction. */
  cost: number;
}

/**
 * Shares out the cost of one agent's requests among the things in its context. `claim` gives the history's record of a
 * request if this thread is to be charged for it.
 */
export function traceThread(
  sent: readonly Growth[],
  prices: Prices,
  claim: (usage: RequestUsage) => Request | undefined,
): { requests: TracedRequest[]; calls: TracedCall[] } {
  const requests: TracedRequest[] = [];
  const held = noCauses();
  const steps = sent.map((step, at) => {
    const previous = step.opensContext ? undefined : sent[at - 1];
    // When the host trims a context we cannot see what went, so every part shrinks alike.
    const kept = previous ? Math.min(1, contextTokens(step.usage) / contextTokens(previous.usage)) : 0;
    const request = claim(step.usage);
    const charge = request && chargeFor(prices, request, previous?.usage);
    const { perCarriedToken = 0, perNewToken = 0, output = 0, miss } = charge ?? {};
    const cost = { ...noCauses(), output, cacheMisses: miss?.cost ?? 0 };
    for (const cause of CAUSES) {
      cost[cause] += held[cause] * kept * perCarriedToken + step.tokens[cause] * perNewToken;
      held[cause] = held[cause] * kept + step.tokens[cause];
    }
    if (request && charge) requests.push({ request, cost, miss });
    return { results: step.results, kept, perCarriedToken, perNewToken };
  });

  const calls: TracedCall[] = [];
  let laterPrice = 0;
  for (const { results, kept, perCarriedToken, perNewToken } of steps.reverse()) {
    for (const result of results) calls.push({ ...result, cost: result.tokens * (perNewToken + laterPrice) });
    laterPrice = kept * (perCarriedToken + laterPrice);
  }
  return { requests, calls };
}
