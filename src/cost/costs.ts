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

/** Real compactions are followed by about 12,000 `o200k_base` tokens in five reads, and a trial found the same of sweeps. */
export const SUMMARY_REREADING: Rereading = { tokens: 19_000, requests: 5 };
export const SWEEP_REREADING: Rereading = { tokens: 12_000, requests: 2 };
/** A summary, with the thinking that goes into it. */
export const SUMMARY_OUTPUT_TOKENS = 12_000;
/** What our notes add to a summary. */
export const NOTES_TOKENS = 3000;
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

export function contextAfterSummary(prefixTokens: number, rereading: Rereading = SUMMARY_REREADING): number {
  return prefixTokens + SUMMARY_OUTPUT_TOKENS + rereading.tokens;
}

/** The summary's own request and those that get the agent back to work, without writing the new context. */
export function summaryCost(
  { contextTokens, prefixTokens, isWarm }: { contextTokens: number; prefixTokens: number; isWarm: boolean },
  prices: TokenPrices,
  rereading: Rereading = SUMMARY_REREADING,
): number {
  const reading = contextTokens * (isWarm ? prices.cacheRead : prices.cacheWrite);
  const returning = rereading.requests * extraRequestCost(contextAfterSummary(prefixTokens, rereading), prices);
  return reading + SUMMARY_OUTPUT_TOKENS * prices.output + returning;
}
