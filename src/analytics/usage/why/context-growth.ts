import { total } from '../../../core/lists.ts';
import { estimateTokens } from '../../../core/token-estimate.ts';
import { contextTokens } from '../../../core/usage.ts';
import { tokenScale } from '../../../cost/token-scale.ts';
import type { ModelRequest } from '../../../sessions/thread.ts';
import { type ByCause, noCauses } from './causes.ts';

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
