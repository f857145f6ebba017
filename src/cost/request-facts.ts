import { HOUR_MS, MINUTE_MS } from '../core/time.ts';
import { estimateTokens } from '../core/token-estimate.ts';
import { contextTokens } from '../core/usage.ts';
import type { ModelRequest } from '../sessions/thread.ts';
import { cacheRules } from './makers.ts';
import { costAt, type Rates } from './prices.ts';
import type { RequestFacts } from './thread-state.ts';
import { tokenScale } from './token-scale.ts';

/** What a tool call takes beyond its input: its name, its id and its framing. */
const CALL_FRAME_TOKENS = 50;

/** Models hide their thinking, so it is measured as the output that the reply's prose and calls do not explain. */
export function thinkingTokens({ usage, reply }: ModelRequest): number {
  if (!reply.thinking) return 0;
  const text = [reply.text, ...reply.calls.map(({ input }) => JSON.stringify(input))].join('\n');
  const visible = Math.round(estimateTokens(text) * tokenScale(usage.model)) + reply.calls.length * CALL_FRAME_TOKENS;
  return Math.max(0, usage.output - visible);
}

/** A request that wrote nothing does not show its cache tier, so give the lifetime that the request before had. */
export function requestFacts(
  { startedAt, usage }: Pick<ModelRequest, 'startedAt' | 'usage'>,
  rates: Rates,
  previousLifetimeMs: number,
): RequestFacts {
  const inputTokens = contextTokens(usage);
  const wrote = usage.cacheWrite1h + usage.cacheWrite5m > 0;
  const usesHourTier = wrote ? usage.cacheWrite1h > usage.cacheWrite5m : previousLifetimeMs === HOUR_MS;
  const usesCache = inputTokens > usage.input;
  const writeRate = usesHourTier ? rates.cacheWrite1h : rates.cacheWrite5m;
  return {
    startedAt,
    inputTokens,
    outputTokens: usage.output,
    costUsd: costAt(rates, usage),
    prices: {
      cacheRead: rates.cacheRead / 1e6,
      cacheWrite: (usesCache ? writeRate : rates.input) / 1e6,
      output: rates.output / 1e6,
    },
    cacheLifetimeMs: cacheRules(usage.model).goneAfterMs ?? (usesHourTier ? HOUR_MS : 5 * MINUTE_MS),
  };
}
