import { total } from '../../../core/lists.ts';
import { estimateTokens } from '../../../core/token-estimate.ts';
import { contextTokens, type RequestUsage } from '../../../core/usage.ts';
import type { Prices } from '../../../cost/prices.ts';
import { tokenScale } from '../../../cost/token-scale.ts';
import type { ModelRequest } from '../../../sessions/thread.ts';
import type { Request } from '../request.ts';
import { type ByCause, CAUSES, noCauses } from './causes.ts';
import { type CacheMiss, chargeFor } from './request-charge.ts';

export interface Growth {
  tokens: ByCause;
  results: { callId: string; tokens: number }[];
}

/** Older clients often log a reply's length before it is complete. */
function replyTokens({ usage, reply }: ModelRequest): number {
  const text = reply.text + JSON.stringify(reply.calls.map(({ input }) => input));
  return Math.max(usage.output, estimateTokens(text) * tokenScale(usage.model));
}

/**
 * What a request added to its context. The sum is the host's own count. It is shared out by estimate: first to tool
 * results, then to the previous reply, and the rest to prompts, or to the set-up where the context is new.
 */
export function growthOf({ usage, sent }: ModelRequest, previous?: ModelRequest): Growth {
  const tokens = noCauses();
  let left = Math.max(0, contextTokens(usage) - (previous ? contextTokens(previous.usage) : 0));
  const take = (wanted: number): number => {
    const taken = Math.min(left, wanted);
    left -= taken;
    return taken;
  };
  const sizeOf = ({ text }: { text: string }): number => estimateTokens(text) * tokenScale(usage.model);
  if (!previous) {
    const typed = sent.slice(Math.max(0, sent.findLastIndex(({ isSummary }) => isSummary) + 1));
    tokens.prompts = take(total(typed, sizeOf));
    tokens.setUp = left;
    return { tokens, results: [] };
  }
  const estimates = sent.flatMap(({ results }) => results).map((result) => ({ ...result, size: sizeOf(result) }));
  const estimated = total(estimates, ({ size }) => size);
  tokens.toolResults = take(estimated);
  tokens.earlierReplies = take(replyTokens(previous));
  tokens.prompts = left;
  const fit = tokens.toolResults / Math.max(1, estimated);
  return { tokens, results: estimates.map(({ callId, size }) => ({ callId, tokens: size * fit })) };
}

export interface TracedRequest {
  request: Request;
  cost: ByCause;
  miss?: CacheMiss;
}

interface TracedCall {
  callId: string;
  tokens: number;
  /** Of its result: sent once, then carried by every request until a compaction. */
  cost: number;
}

export interface GrownRequest extends Growth {
  usage: RequestUsage;
  opensContext: boolean;
}

/** Gives the history's record of a request if this thread is to be charged for it. */
export type Claim = (usage: RequestUsage) => Request | undefined;

/** Shares out the cost of one agent's requests among the things in its context. */
export function traceThread(
  sent: readonly GrownRequest[],
  prices: Prices,
  claim: Claim,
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
    for (const { callId, tokens } of results) calls.push({ callId, tokens, cost: tokens * (perNewToken + laterPrice) });
    laterPrice = kept * (perCarriedToken + laterPrice);
  }
  return { requests, calls };
}
