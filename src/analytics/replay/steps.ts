import { estimateTokens } from '../../core/token-estimate.ts';
import { tokenScale } from '../../cost/token-scale.ts';
import type { Message, ToolCall } from '../../sessions/message.ts';
import type { PricedExchange } from '../savings/carrying.ts';
import { type Need, newEvidence } from './evidence.ts';
import { type Previewer, wasCutByHost } from './recorded-result.ts';

/** A result that the pipeline would have shortened. Sizes are in the model's tokens. */
export interface Spill {
  callId: string;
  rule: string;
  wholeTokens: number;
  shownTokens: number;
}

/** A recorded request, with its results as the model would have been shown them. */
export interface Step extends PricedExchange {
  /** A resumed session copied this request from another transcript, where it is counted. */
  isCopy: boolean;
  results: number;
  resultTokens: number;
  cutByHost: number;
  spills: Spill[];
  needs: Need[];
}

export function tokensFor(model: string, text: string): number {
  return Math.round(estimateTokens(text) * tokenScale(model));
}

/** Does once for a thread all that does not depend on what the policy decides. */
export function stepsOf(
  exchanges: readonly PricedExchange[],
  preview: Previewer,
  isCopy: (exchange: PricedExchange) => boolean,
): Step[] {
  const calls = new Map<string, ToolCall>();
  let evidence = newEvidence();
  return exchanges.map((exchange) => {
    if (exchange.opensContext) evidence = newEvidence();
    const counts = { results: 0, resultTokens: 0, cutByHost: 0 };
    const spills: Spill[] = [];
    const originals = new Map<string, string>();
    const sent = exchange.sent.map((message): Message => {
      const results = message.results.map((result) => {
        const { callId, text } = result;
        const wholeTokens = tokensFor(exchange.usage.model, text);
        counts.results++;
        counts.resultTokens += wholeTokens;
        counts.cutByHost += Number(wasCutByHost(result));
        const call = calls.get(callId);
        const shown = call && preview(call, result);
        if (!shown) return result;
        spills.push({
          callId,
          rule: shown.rule,
          wholeTokens,
          shownTokens: tokensFor(exchange.usage.model, shown.text),
        });
        originals.set(callId, text);
        return { ...result, text: shown.text };
      });
      return { ...message, results };
    });
    for (const message of sent) evidence.read(message, calls, originals);
    for (const call of exchange.reply.calls) calls.set(call.id, call);
    return { ...exchange, ...counts, sent, isCopy: isCopy(exchange), spills, needs: evidence.answer(exchange.reply) };
  });
}
