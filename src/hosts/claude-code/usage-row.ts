import type { RequestUsage } from '../../core/usage.ts';

/** The model named on replies that the client made up itself, such as error messages. */
export const NO_MODEL = '<synthetic>';
const YEAR_10000_MS = Date.UTC(10_000, 0);

// Read field by field and not by a schema, which would take longer than parsing the row did.
interface Row {
  sessionId?: unknown;
  requestId?: unknown;
  timestamp?: unknown;
  isSidechain?: unknown;
  costUSD?: unknown;
  message?: {
    id?: unknown;
    model?: unknown;
    usage?: Record<string, unknown> & { cache_creation?: Record<string, unknown> };
  };
  /** Some clients copy a subagent's replies into the parent's `progress` rows. */
  data?: { message?: Row };
}

const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value !== '' ? value : undefined);
const countOf = (value: unknown): number => (typeof value === 'number' && value > 0 && value < 2 ** 53 ? value : 0);

/** The usage in one parsed transcript row, if it has any. */
export function usageOfRow(row: unknown): RequestUsage | undefined {
  const outer = row as Row | null | undefined;
  const reply = outer?.message?.usage ? outer : outer?.data?.message;
  const { id, model, usage } = reply?.message ?? {};
  if (!outer || !reply || !usage || typeof usage !== 'object' || model === NO_MODEL) return undefined;
  const at = Date.parse(textOf(reply.timestamp ?? outer.timestamp) ?? '');
  if (!(at >= 0 && at < YEAR_10000_MS)) return undefined;
  const cacheWrite1h = countOf(usage.cache_creation?.ephemeral_1h_input_tokens);
  const otherWrites = countOf(usage.cache_creation_input_tokens) - cacheWrite1h;
  return {
    id: textOf(id),
    requestId: textOf(reply.requestId),
    at,
    model: textOf(model) ?? 'unknown',
    input: countOf(usage.input_tokens),
    output: countOf(usage.output_tokens),
    cacheRead: countOf(usage.cache_read_input_tokens),
    cacheWrite5m: Math.max(otherWrites, countOf(usage.cache_creation?.ephemeral_5m_input_tokens)),
    cacheWrite1h,
    fast: usage.speed === 'fast',
    sidechain: reply !== outer || outer.isSidechain === true,
    session: textOf(outer.sessionId),
    costUsd: countOf(reply.costUSD) || undefined,
  };
}
