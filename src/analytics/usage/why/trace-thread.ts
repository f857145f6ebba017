import { contextTokens, type RequestUsage } from '../../../core/usage.ts';
import type { Prices } from '../../../cost/prices.ts';
import type { Request } from '../request.ts';
import { type ByCause, CAUSES, noCauses } from './causes.ts';
import type { Growth } from './context-growth.ts';
import { type CacheMiss, chargeFor } from './request-charge.ts';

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
