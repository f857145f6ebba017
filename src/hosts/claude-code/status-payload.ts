import * as z from 'zod/mini';
import type { StatusPayload } from '../../core/status.ts';
import { parseRecord } from '../../store/files.ts';

function payloadSchema() {
  // One part in a form that we do not know must not cost the others.
  const part = <Schema extends z.ZodMiniType>(schema: Schema) => z.catch(z.optional(schema), undefined);
  const count = z.number().check(z.gte(0));
  const epochSeconds = count.check(z.lt(1e11));
  const limit = part(z.object({ used_percentage: count, resets_at: part(z.union([epochSeconds, z.string()])) }));
  const usage = z.object({
    input_tokens: part(count),
    cache_creation_input_tokens: part(count),
    cache_read_input_tokens: part(count),
  });
  return z.object({
    session_id: part(z.string()),
    transcript_path: part(z.string()),
    context_window: part(z.object({ context_window_size: part(count), current_usage: part(usage) })),
    prompt_cache: part(z.object({ expires_at: epochSeconds })),
    rate_limits: part(z.object({ five_hour: limit, seven_day: limit })),
  });
}

export function parseStatusPayload(text: string): StatusPayload {
  const payload = parseRecord(text, payloadSchema()) ?? {};
  const usage = payload.context_window?.current_usage;
  const limits = (['five_hour', 'seven_day'] as const).flatMap((kind) => {
    const { used_percentage: usedPct, resets_at: reset = 0 } = payload.rate_limits?.[kind] ?? {};
    const resetsAt = typeof reset === 'number' ? reset * 1000 : Date.parse(reset) || 0;
    return usedPct === undefined ? [] : { kind, usedPct, resetsAt };
  });
  return {
    session: payload.session_id,
    transcript: payload.transcript_path,
    contextTokens: usage && Object.values(usage).reduce((sum: number, count = 0) => sum + count, 0),
    contextLimit: payload.context_window?.context_window_size,
    limits,
    cacheExpiresAt: payload.prompt_cache && payload.prompt_cache.expires_at * 1000,
  };
}
