import { DAY_MS, MINUTE_MS } from '../core/time.ts';

/** How one maker's prompt cache works. Prices are multiples of the input price, for a model that names none of its own. */
export interface CacheRules {
  cacheRead: number;
  cacheWrite5m: number;
  cacheWrite1h: number;
  /** How long an entry outlives its last use, unless written for an hour. It is the least, where the maker promises no more. */
  lifetimeMs: number;
  /** For a maker that may keep an entry longer than it promises: when the entry is surely gone. */
  goneAfterMs?: number;
  /** The maker caches by itself and need report no writes, so uncached input is what a write is elsewhere. */
  isAutomatic: boolean;
}

export const ANTHROPIC_CACHE: CacheRules = {
  ...{ cacheRead: 0.1, cacheWrite5m: 1.25, cacheWrite1h: 2 },
  ...{ lifetimeMs: 5 * MINUTE_MS, isAutomatic: false },
};

/** OpenAI's and Google's: a write costs no more than plain input, except on the models that name a price for it. */
const AUTOMATIC_CACHE: CacheRules = {
  ...{ cacheRead: 0.1, cacheWrite5m: 1, cacheWrite1h: 1 },
  ...{ lifetimeMs: 5 * MINUTE_MS, goneAfterMs: DAY_MS, isAutomatic: true },
};

const OPENAI_CACHE: CacheRules = { ...AUTOMATIC_CACHE, lifetimeMs: 30 * MINUTE_MS };

export function cacheRules(model: string): CacheRules {
  if (/(?:^|[./:])(?:gpt-|o\d|codex-)/i.test(model)) return OPENAI_CACHE;
  return /(?:^|[./:])gemini-/i.test(model) ? AUTOMATIC_CACHE : ANTHROPIC_CACHE;
}
