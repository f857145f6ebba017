/** The price of one token, in any one unit. Savings come back in the same unit. */
export interface TokenPrices {
  cacheRead: number;
  /** At the tier that the session writes to. */
  cacheWrite: number;
  output: number;
}

/** What an agent reads again after its history has changed, and the requests that this takes. */
export interface Rereading {
  tokens: number;
  requests: number;
}

/** After a sweep, beyond the fetch-backs that can be traced to a swept item. */
export const SWEEP_REREADING: Rereading = { tokens: 5000, requests: 2 };
export const SUMMARY_REREADING: Rereading = { tokens: 40_000, requests: 5 };
/** What follows real summaries by the host. It is less than we charge our own, so that no baseline is made dearer. */
export const HOST_SUMMARY_REREADING: Rereading = { tokens: 19_000, requests: 5 };
/** A summary, with the checkpoint that a fork writes beside it. */
export const SUMMARY_OUTPUT_TOKENS = 12_000;
/** What a sweep leaves of a result. The stubs of real sessions' results have a mean of 43. */
export const STUB_TOKENS = 45;
/** The share of the system prompt and tools that real sessions still read from the cache after history changed. */
export const CACHED_PREFIX_SHARE = 0.6;
/** The tool call that an extra request ends in. */
const CALL_TOKENS = 150;

export function extraRequestCost(contextTokens: number, prices: TokenPrices): number {
  return contextTokens * prices.cacheRead + CALL_TOKENS * prices.output;
}

/** What writing tokens to the cache costs beyond reading them from it. */
export function rewriteCost(tokens: number, prices: TokenPrices): number {
  return tokens * (prices.cacheWrite - prices.cacheRead);
}

export function contextAfterSummary(prefixTokens: number, rereading: Rereading): number {
  return prefixTokens + SUMMARY_OUTPUT_TOKENS + rereading.tokens;
}

/**
 * The summary, its checkpoint's fork and the requests that get the agent back to work, without writing the new context.
 * On a cold cache the summary writes the old context first, and no fork is made.
 */
export function summaryCost(
  { contextTokens, prefixTokens, isWarm }: { contextTokens: number; prefixTokens: number; isWarm: boolean },
  prices: TokenPrices,
  rereading: Rereading,
): number {
  const reading = contextTokens * (isWarm ? 2 * prices.cacheRead : prices.cacheWrite);
  const returning = rereading.requests * extraRequestCost(contextAfterSummary(prefixTokens, rereading), prices);
  return reading + SUMMARY_OUTPUT_TOKENS * prices.output + returning;
}

/** The same for the host's own summary on a warm cache, which has no fork. */
export function hostSummaryCost(contextTokens: number, prefixTokens: number, prices: TokenPrices): number {
  const withFork = summaryCost({ contextTokens, prefixTokens, isWarm: true }, prices, HOST_SUMMARY_REREADING);
  return withFork - contextTokens * prices.cacheRead;
}
