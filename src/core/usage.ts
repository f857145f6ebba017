/** The kinds do not overlap: `input` leaves out cached tokens, and `output` includes reasoning. */
export interface TokenCounts {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite5m: number;
  cacheWrite1h: number;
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
  /** Made by a subagent or a side question, so it says nothing of the main context. */
  sidechain: boolean;
  session?: string;
  /** The host's own price for it, where the host records one. */
  costUsd?: number;
}

/** Everything the model was sent in a request: the size of its context. */
export function contextTokens(counts: TokenCounts): number {
  return counts.input + counts.cacheRead + counts.cacheWrite5m + counts.cacheWrite1h;
}

export function totalTokens(counts: TokenCounts): number {
  return contextTokens(counts) + counts.output;
}
