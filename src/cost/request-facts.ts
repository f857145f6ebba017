import { HOUR_MS, MINUTE_MS } from '../core/time.ts';
import { estimateTokens } from '../core/token-estimate.ts';
import { contextTokens, type TokenCounts } from '../core/usage.ts';
import { cacheRules } from './makers.ts';
import { costAt } from './prices.ts';
import type { RequestFacts } from './thread-state.ts';
import { tokenScale } from './token-scale.ts';

/** What a tool call takes beyond its input: its name, its id and its framing. */
const CALL_FRAME_TOKENS = 50;

interface AnsweredRequest {
  startedAt: number;
  usage: TokenCounts & { model: string };
  /** `thinking` is anything truthy if the reply held a thinking block. */
  reply: { text: string; calls: readonly { input: unknown }[]; thinking?: unknown };
}

/** The tokens of a reply's prose and calls. */
export function visibleTokens({ usage, reply }: Omit<AnsweredRequest, 'startedAt'>): number {
  const text = [reply.text, ...reply.calls.map(({ input }) => JSON.stringify(input))].join('\n');
  return Math.round(estimateTokens(text) * tokenScale(usage.model)) + reply.calls.length * CALL_FRAME_TOKENS;
}

/**
 * `rates` come from `likelyRates`. A request that wrote nothing does not show its cache tier, so give the lifetime
 * that the request before had. Models hide their thinking, so it is measured as the output that nothing else explains.
 */
export function requestFacts(request: AnsweredRequest, rates: TokenCounts, previousLifetimeMs: number): RequestFacts {
  const { startedAt, usage, reply } = request;
  const inputTokens = contextTokens(usage);
  const wrote = usage.cacheWrite1h + usage.cacheWrite5m > 0;
  const usesHourTier = wrote ? usage.cacheWrite1h > usage.cacheWrite5m : previousLifetimeMs === HOUR_MS;
  const usesCache = inputTokens > usage.input;
  const writeRate = usesHourTier ? rates.cacheWrite1h : rates.cacheWrite5m;
  return {
    startedAt,
    inputTokens,
    outputTokens: usage.output,
    thinkingTokens: reply.thinking ? Math.max(0, usage.output - visibleTokens(request)) : 0,
    costUsd: costAt(rates, usage),
    prices: {
      cacheRead: rates.cacheRead / 1e6,
      cacheWrite: (usesCache ? writeRate : rates.input) / 1e6,
      output: rates.output / 1e6,
    },
    cacheLifetimeMs: cacheRules(usage.model).goneAfterMs ?? (usesHourTier ? HOUR_MS : 5 * MINUTE_MS),
  };
}
