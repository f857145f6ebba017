/** The kinds do not overlap: `input` leaves out cached tokens, and `output` includes reasoning. */
export interface TokenCounts {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite5m: number;
  cacheWrite1h: number;
  /** Set where the counts add up several passes over the context, as when a reply consults an advisor: the last one's size. */
  context?: number;
}

/** One row's account of a request. A reply may take several rows with one `id`; the one with the most tokens is final. */
export interface RequestUsage extends TokenCounts {
  /** The message id, which very old clients leave out. */
  id?: string;
  requestId?: string;
  /** When the reply was logged, in milliseconds since the epoch. */
  at: number;
  model: string;
  /** Made in fast mode, which costs more. */
  fast: boolean;
  /** The part of `output` that was reasoning, for a host that leaves it out of its own count of output. */
  reasoning?: number;
  /** Kept to one region, which costs more. */
  regional?: boolean;
  /** Made by a subagent or a side question, so it says nothing of the main context. */
  sidechain: boolean;
  session?: string;
  /** The type of the subagent that made it, where the host records that. */
  agent?: string;
  /** The git branch that was checked out. */
  branch?: string;
  /** The host's own price for it, where the host records one. */
  costUsd?: number;
}

/** Everything that the model was sent and that was paid for. */
export function promptTokens(counts: TokenCounts): number {
  return counts.input + counts.cacheRead + counts.cacheWrite5m + counts.cacheWrite1h;
}

/** The size of a request's context. */
export function contextTokens(counts: TokenCounts): number {
  return counts.context ?? promptTokens(counts);
}

export function totalTokens(counts: TokenCounts): number {
  return promptTokens(counts) + counts.output;
}

/** A context that falls below this share of the one before was compacted, whether or not anyone said so. */
export const COMPACTED_SHARE = 0.6;
