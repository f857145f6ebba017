/** The price of one token, in any one unit. Savings come back in the same unit. */
export interface TokenPrices {
  cacheRead: number;
  /** At the tier that the session writes to. */
  cacheWrite: number;
  output: number;
}

/** What a summary is taken to cost, beyond reading the context. */
export interface SummaryCharge {
  outputTokens: number;
  /** What the agent reads again to get back to work. */
  rebuiltTokens: number;
  /** The requests that this reading takes. */
  extraRequests: number;
}

export const USUAL_SUMMARY: SummaryCharge = { outputTokens: 10_000, rebuiltTokens: 40_000, extraRequests: 5 };
/** The checkpoint is written by a fork, which reads the context once more. */
export const CHECKPOINT_TOKENS = 2000;
/** What a sweep leaves of an item: an outcome, a key line and the way back. */
export const STUB_TOKENS = 60;
/** The tool call that an extra request ends in. */
const CALL_TOKENS = 150;

export function extraRequestCost(contextTokens: number, prices: TokenPrices): number {
  return contextTokens * prices.cacheRead + CALL_TOKENS * prices.output;
}

export function contextAfterSummary(prefixTokens: number, charge: SummaryCharge): number {
  return prefixTokens + charge.outputTokens + CHECKPOINT_TOKENS + charge.rebuiltTokens;
}

/** Everything from the checkpoint's fork to the point where the agent is back at work with a warm cache. */
export function summaryCost(
  { contextTokens, prefixTokens }: { contextTokens: number; prefixTokens: number },
  prices: TokenPrices,
  charge: SummaryCharge,
): number {
  const after = contextAfterSummary(prefixTokens, charge);
  const reading = 2 * contextTokens * prices.cacheRead;
  const writing = (charge.outputTokens + CHECKPOINT_TOKENS) * prices.output;
  const rebuilding = (after - prefixTokens) * prices.cacheWrite;
  return reading + writing + rebuilding + charge.extraRequests * extraRequestCost(after, prices);
}
