import { HOUR_MS, MINUTE_MS } from '../../core/time.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import { likelyRates, type Prices } from '../../cost/prices.ts';
import { visibleTokens } from '../../cost/request-facts.ts';
import { tokenScale } from '../../cost/token-scale.ts';
import type { Message, ToolCall } from '../../sessions/message.ts';
import type { ModelRequest } from '../../sessions/thread.ts';
import { type PricedRequest, priceRequests } from '../savings/carrying.ts';
import { type Need, newEvidence } from './evidence.ts';
import type { Previewer } from './recorded-result.ts';

/** A result that the pipeline would have shortened. Sizes are in the model's tokens. */
export interface Spill {
  callId: string;
  rule: string;
  wholeTokens: number;
  shownTokens: number;
}

/** A recorded request, with its results as the model would have been shown them. */
export interface Step extends PricedRequest {
  /** A resumed session copied this request from another transcript, where it is counted. */
  isCopy: boolean;
  results: number;
  resultTokens: number;
  cutByHost: number;
  spills: Spill[];
  needs: Need[];
  /**
   * The next request's real growth over the estimated size of this reply and its results, and 1 at most. Sizes are scaled
   * by it, so that a sweep is never credited with more than the context grew.
   */
  carriedShare: number;
  /** The price of writing a token to the cache, by the cache's lifetime. Empty where no cache was used. */
  writePrices: Record<number, number>;
  /** In the model's tokens. Each text of a thread is measured once. */
  countTokens(text: string): number;
}

function writePrices({ usage, inputTokens }: PricedRequest, table: Prices): Step['writePrices'] {
  const rates = inputTokens > usage.input ? likelyRates(table, usage) : undefined;
  return rates ? { [5 * MINUTE_MS]: rates.cacheWrite5m / 1e6, [HOUR_MS]: rates.cacheWrite1h / 1e6 } : {};
}

function carriedShare(step: Step, next: Step | undefined): number {
  if (!next || next.opensContext) return 1;
  const estimated = Math.max(step.outputTokens, visibleTokens(step)) + next.resultTokens;
  return Math.min(1, Math.max(0, next.inputTokens - step.inputTokens) / (estimated || 1));
}

/** Does once for a thread all that does not depend on what the policies decide. */
export function toSteps(
  requests: readonly ModelRequest[],
  { prices, preview }: { prices: Prices; preview: Previewer },
  isCopy: (request: ModelRequest) => boolean,
): Step[] {
  const calls = new Map<string, ToolCall>();
  const sizes = new Map<string, number>();
  let evidence = newEvidence();
  const steps = priceRequests(requests, prices).map((request): Step => {
    if (request.opensContext) evidence = newEvidence();
    const scale = tokenScale(request.usage.model);
    const countTokens = (text: string): number => {
      const size = sizes.get(text) ?? estimateTokens(text);
      sizes.set(text, size);
      return Math.round(size * scale);
    };
    const counts = { results: 0, resultTokens: 0, cutByHost: 0 };
    const spills: Spill[] = [];
    const originals = new Map<string, string>();
    const sent = request.sent.map((message): Message => {
      const results = message.results.map((result) => {
        const { callId, text } = result;
        const wholeTokens = countTokens(text);
        const call = calls.get(callId);
        const shown = call && preview(call, result);
        counts.results++;
        counts.resultTokens += wholeTokens;
        if (shown === 'cut-by-host') counts.cutByHost++;
        if (!shown || shown === 'cut-by-host') return result;
        spills.push({
          callId,
          rule: shown.rule,
          wholeTokens,
          shownTokens: countTokens(shown.text),
        });
        originals.set(callId, text);
        return { ...result, text: shown.text };
      });
      return { ...message, results };
    });
    for (const message of sent) evidence.read(message, calls, originals);
    for (const call of request.reply.calls) calls.set(call.id, call);
    const needs = evidence.answer(request.reply);
    const priced = { ...request, countTokens, writePrices: writePrices(request, prices) };
    return { ...priced, ...counts, sent, isCopy: isCopy(request), spills, needs, carriedShare: 1 };
  });
  return steps.map((step, at) => ({ ...step, carriedShare: carriedShare(step, steps[at + 1]) }));
}
