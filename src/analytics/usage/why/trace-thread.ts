import { contextTokens, type RequestUsage } from '../../../core/usage.ts';
import type { Prices } from '../../../cost/prices.ts';
import type { ToolCall } from '../../../sessions/message.ts';
import type { ModelRequest } from '../../../sessions/thread.ts';
import type { Request } from '../request.ts';
import { type ByCause, CAUSES, noCauses } from './causes.ts';
import { growthOf } from './context-growth.ts';
import { type CacheMiss, chargeFor } from './request-charge.ts';

export interface TracedRequest {
  request: Request;
  cost: ByCause;
  miss?: CacheMiss;
}

interface TracedCall {
  call: ToolCall;
  tokens: number;
  /** Of its result: sent once, then carried by every request until a compaction. */
  cost: number;
}

/** Gives the history's record of a request if this thread is to be charged for it. */
export type Claim = (usage: RequestUsage) => Request | undefined;

/** Shares out the cost of one agent's requests among the things in its context. */
export function traceThread(
  sent: readonly ModelRequest[],
  prices: Prices,
  claim: Claim,
): { requests: TracedRequest[]; calls: TracedCall[] } {
  const requests: TracedRequest[] = [];
  const held = noCauses();
  const steps = sent.map((step, at) => {
    const previous = step.opensContext ? undefined : sent[at - 1];
    const growth = growthOf(step, previous);
    // When the host trims a context we cannot see what went, so every part shrinks alike.
    const kept = previous ? Math.min(1, contextTokens(step.usage) / contextTokens(previous.usage)) : 0;
    const request = claim(step.usage);
    const charge = request && chargeFor(prices, request, previous?.usage);
    const { perCarriedToken = 0, perNewToken = 0, output = 0, miss } = charge ?? {};
    const cost = { ...noCauses(), output, cacheMisses: miss?.cost ?? 0 };
    for (const cause of CAUSES) {
      cost[cause] += held[cause] * kept * perCarriedToken + growth.tokens[cause] * perNewToken;
      held[cause] = held[cause] * kept + growth.tokens[cause];
    }
    if (request && charge) requests.push({ request, cost, miss });
    return { results: growth.results, kept, perCarriedToken, perNewToken };
  });

  const callsById = new Map(sent.flatMap(({ reply }) => reply.calls).map((call) => [call.id, call]));
  const calls: TracedCall[] = [];
  let laterPrice = 0;
  for (const { results, kept, perCarriedToken, perNewToken } of steps.reverse()) {
    for (const { callId, tokens } of results) {
      const call = callsById.get(callId) ?? { id: callId, name: '(unknown)', input: {}, kind: 'other' };
      calls.push({ call, tokens, cost: tokens * (perNewToken + laterPrice) });
    }
    laterPrice = kept * (perCarriedToken + laterPrice);
  }
  return { requests, calls };
}
