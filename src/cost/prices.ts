import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { contextTokens, type RequestUsage, type TokenCounts } from '../core/usage.ts';
import { ANTHROPIC_CACHE, type CacheRules, cacheRules } from './makers.ts';
import { isRegionalName, plainModelName } from './model-name.ts';
import builtIn from './prices.json';
import { type PriceEntry, readPriceOverrides } from './prices-override.ts';

/** Dollars per million tokens of each kind. */
export type Rates = Record<Exclude<keyof TokenCounts, 'context'>, number>;

interface Price extends Rates {
  fastMultiplier: number;
  /** For inference that is kept to one region. */
  regionalMultiplier: number;
  /** Replaces the rates for a request whose context is larger than `aboveTokens`. */
  longContext?: Rates & { aboveTokens: number };
}

export interface Prices {
  /** When the built-in prices were last checked. */
  date: string;
  /** By plain name. */
  models: Map<string, Price>;
  /** What each name that has been asked for came to. */
  resolved: Map<string, Price | undefined>;
}

export type PricedRequest = TokenCounts &
  Pick<RequestUsage, 'model'> &
  Partial<Pick<RequestUsage, 'fast' | 'regional' | 'costUsd'>>;

const REGIONAL_MULTIPLIER = 1.1;

function toRates({ input, output, cacheRead, cacheWrite5m, cacheWrite1h }: PriceEntry, cache: CacheRules): Rates {
  return {
    input,
    output,
    cacheRead: cacheRead ?? input * cache.cacheRead,
    cacheWrite5m: cacheWrite5m ?? input * cache.cacheWrite5m,
    cacheWrite1h: cacheWrite1h ?? input * cache.cacheWrite1h,
  };
}

function toPrice(entry: PriceEntry, cache: CacheRules, regionalMultiplier: number): Price {
  const { fastMultiplier = 1, longContext } = entry;
  return {
    ...toRates(entry, cache),
    fastMultiplier,
    regionalMultiplier,
    longContext: longContext && { ...toRates(longContext, cache), aboveTokens: longContext.aboveTokens },
  };
}

export function priceOverridesPath(home: string): string {
  return join(home, 'prices.json');
}

/** The built-in prices, with the user's own laid over them. Those are what the user pays, in whatever region. */
export function loadPrices(home: string): Prices {
  const path = priceOverridesPath(home);
  const models = new Map<string, Price>();
  for (const [model, entry] of Object.entries(builtIn.models))
    models.set(plainModelName(model), toPrice(entry, cacheRules(model), REGIONAL_MULTIPLIER));
  for (const [model, entry] of Object.entries(existsSync(path) ? readPriceOverrides(path) : {}))
    models.set(plainModelName(model), toPrice(entry, ANTHROPIC_CACHE, 1));
  return { date: builtIn.date, models, resolved: new Map() };
}

/** Undefined for a model we have no price for. Callers must say so, not count it as free. */
export function priceOf({ models, resolved }: Prices, model: string): Price | undefined {
  if (!resolved.has(model)) resolved.set(model, models.get(plainModelName(model)));
  return resolved.get(model);
}

/** The rates that one request paid, given its size, its speed and its region. */
function ratesPaid(price: Price, request: PricedRequest): Rates {
  const { longContext, fastMultiplier, regionalMultiplier } = price;
  const rates = longContext && contextTokens(request) > longContext.aboveTokens ? longContext : price;
  const isRegional = request.regional || isRegionalName(request.model);
  const factor = (request.fast ? fastMultiplier : 1) * (isRegional ? regionalMultiplier : 1);
  return {
    input: rates.input * factor,
    output: rates.output * factor,
    cacheRead: rates.cacheRead * factor,
    cacheWrite5m: rates.cacheWrite5m * factor,
    cacheWrite1h: rates.cacheWrite1h * factor,
  };
}

function likelyPrice(prices: Prices, name: string): Price {
  const relative = Object.entries(builtIn.families).find(([word]) => name.includes(word))?.[1];
  return priceOf(prices, relative ?? '') ?? toPrice(builtIn.commonModel, cacheRules(name), REGIONAL_MULTIPLIER);
}

/**
 * Rates to decide by. A model with no price takes those of the newest of its family, or of a common model: a decision
 * rests on the ratios between the rates, which change little. A sum of money made from them must be called an estimate.
 */
export function likelyRates(prices: Prices, request: PricedRequest): Rates {
  return ratesPaid(priceOf(prices, request.model) ?? likelyPrice(prices, plainModelName(request.model)), request);
}

export function costAt(rates: Rates, tokens: TokenCounts): number {
  const writes = tokens.cacheWrite5m * rates.cacheWrite5m + tokens.cacheWrite1h * rates.cacheWrite1h;
  const context = tokens.input * rates.input + tokens.cacheRead * rates.cacheRead + writes;
  return (context + tokens.output * rates.output) / 1e6;
}

/** A request's cost in dollars, or undefined when its model has no price. */
export function costOf(prices: Prices, request: PricedRequest): number | undefined {
  if (request.costUsd !== undefined) return request.costUsd;
  const price = priceOf(prices, request.model);
  return price && costAt(ratesPaid(price, request), request);
}

/** The same to decide by, which is an estimate where `costOf` gives nothing. */
export function likelyCost(prices: Prices, request: PricedRequest): number {
  return request.costUsd ?? costAt(likelyRates(prices, request), request);
}
