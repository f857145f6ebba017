import * as z from 'zod/mini';

export interface TokenCounts {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite5m: number;
  cacheWrite1h: number;
}

/** One row's account of a request. A reply takes several rows with one `id`; the one with the most tokens is final. */
export interface RequestUsage extends TokenCounts {
  /** The message id, which very old clients leave out. */
  id?: string;
  /** Milliseconds since the epoch. */
  at: number;
  model: string;
  /** Made in fast mode, which costs more. */
  fast: boolean;
  /** Made by a subagent or a side question, so it says nothing of the main context. */
  sidechain: boolean;
  session?: string;
  /** The host's own price for it, which only old clients record. */
  costUsd?: number;
}

/** The model named on replies that the client made up itself, such as error messages. */
const NO_MODEL = '<synthetic>';

function buildSchema() {
  const count = z.nullish(z.number().check(z.gte(0)));
  const text = z.nullish(z.string());
  return z.object({
    timestamp: z.string(),
    costUSD: count,
    message: z.object({
      id: text,
      model: text,
      usage: z.object({
        input_tokens: count,
        output_tokens: count,
        cache_read_input_tokens: count,
        cache_creation_input_tokens: count,
        cache_creation: z.nullish(z.object({ ephemeral_5m_input_tokens: count, ephemeral_1h_input_tokens: count })),
        speed: text,
      }),
    }),
  });
}

let schema: ReturnType<typeof buildSchema> | undefined;

/** As much of a row as is needed to find its usage, before anything is validated. */
interface Envelope {
  sessionId?: unknown;
  isSidechain?: unknown;
  message?: { usage?: unknown };
  /** Some clients copy a subagent's replies into the parent's `progress` rows. */
  data?: { message?: Envelope };
}

/** The usage in one parsed transcript row, if it has any. */
export function usageOfRow(row: unknown): RequestUsage | undefined {
  const outer = row as Envelope | null | undefined;
  const reply = outer?.message?.usage ? outer : outer?.data?.message;
  if (!outer || !reply?.message?.usage) return undefined;
  schema ??= buildSchema();
  const { data } = z.safeParse(schema, reply);
  const at = Date.parse(data?.timestamp ?? '');
  if (!data || Number.isNaN(at) || data.message.model === NO_MODEL) return undefined;
  const { id, model, usage } = data.message;
  const cacheWrite1h = usage.cache_creation?.ephemeral_1h_input_tokens ?? 0;
  const otherWrites = (usage.cache_creation_input_tokens ?? 0) - cacheWrite1h;
  return {
    id: id || undefined,
    at,
    model: model || 'unknown',
    input: usage.input_tokens ?? 0,
    output: usage.output_tokens ?? 0,
    cacheRead: usage.cache_read_input_tokens ?? 0,
    cacheWrite5m: Math.max(otherWrites, usage.cache_creation?.ephemeral_5m_input_tokens ?? 0),
    cacheWrite1h,
    fast: usage.speed === 'fast',
    sidechain: reply !== outer || outer.isSidechain === true,
    session: typeof outer.sessionId === 'string' && outer.sessionId ? outer.sessionId : undefined,
    costUsd: data.costUSD ?? undefined,
  };
}

/** Everything the model was sent in a request: the size of its context. */
export function contextTokens(counts: TokenCounts): number {
  return counts.input + counts.cacheRead + counts.cacheWrite5m + counts.cacheWrite1h;
}

export function totalTokens(counts: TokenCounts): number {
  return contextTokens(counts) + counts.output;
}
