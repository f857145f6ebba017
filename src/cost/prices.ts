import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { contextTokens, type RequestUsage, type TokenCounts } from '../core/usage.ts';
import builtIn from './prices.json';
import { type PriceEntry, readPriceOverrides } from './prices-override.ts';

/** Dollars per million tokens of each kind. */
export type Rates = Record<keyof TokenCounts, number>;

export interface Price extends Rates {
  fastMultiplier: number;
  /** Replaces the rates for a request whose context is larger than `aboveTokens`. */
  longContext?: Rates & { aboveTokens: number };
}

export interface Prices {
  /** When the built-in prices were last checked. */
  date: string;
  /** By plain name, and by each other name that has been asked for. */
  models: Map<string, Price | undefined>;
}

export type PricedRequest = TokenCounts & Pick<RequestUsage, 'model'> & Partial<Pick<RequestUsage, 'fast' | 'costUsd'>>;

const TOKEN_KINDS = ['input', 'output', 'cacheRead', 'cacheWrite5m', 'cacheWrite1h'] as const;

function ratesOf({ input, output, cacheRead, cacheWrite5m, cacheWrite1h }: PriceEntry): Rates {
  return {
    input,
    output,
    cacheRead: cacheRead ?? input / 10,
    cacheWrite5m: cacheWrite5m ?? input * 1.25,
    cacheWrite1h: cacheWrite1h ?? input * 2,
  };
}

/** Drops what a cloud provider, a release date or a context size adds to a model's name. */
function plainName(model: string): string {
  return model
    .toLowerCase()
    .replace(/^.*[./](?=claude-)/, '')
    .replace(/\[\w+\]$/, '')
    .replace(/([-@]\d{8})?(-v\d+(:\d+)?)?(@\d{8}|-latest)?$/, '')
    .replaceAll('.', '-')
    .replace(/-0$/, '');
}

export function priceOverridesPath(home: string): string {
  return join(home, 'prices.json');
}

/** The built-in prices, with the user's own laid over them. */
export function loadPrices(home: string): Prices {
  const path = priceOverridesPath(home);
  const entries: [string, PriceEntry][] = [
    ...Object.entries(builtIn.models),
    ...Object.entries(existsSync(path) ? readPriceOverrides(path) : {}),
  ];
  const models = entries.map(([model, entry]): [string, Price] => [
    plainName(model),
    {
      ...ratesOf(entry),
      fastMultiplier: entry.fastMultiplier ?? 1,
      longContext: entry.longContext && { ...ratesOf(entry.longContext), aboveTokens: entry.longContext.aboveTokens },
    },
  ]);
  return { date: builtIn.date, models: new Map(models) };
}

/** Undefined for a model we have no price for. Callers must say so, not count it as free. */
export function priceOf(prices: Prices, model: string): Price | undefined {
  if (!prices.models.has(model)) prices.models.set(model, prices.models.get(plainName(model)));
  return prices.models.get(model);
}

/** The rates that one request paid, given its model, its size and its speed. */
export function ratesFor(prices: Prices, request: PricedRequest): Rates | undefined {
  const price = priceOf(prices, request.model);
  if (!price) return undefined;
  const { longContext } = price;
  const rates = longContext && contextTokens(request) > longContext.aboveTokens ? longContext : price;
  if (!request.fast) return rates;
  return Object.fromEntries(TOKEN_KINDS.map((kind) => [kind, rates[kind] * price.fastMultiplier])) as Rates;
}

/** A request's cost in dollars, or undefined when its model has no price. */
export function costOf(prices: Prices, request: PricedRequest): number | undefined {
  if (request.costUsd !== undefined) return request.costUsd;
  const rates = ratesFor(prices, request);
  if (!rates) return undefined;
  const writes = request.cacheWrite5m * rates.cacheWrite5m + request.cacheWrite1h * rates.cacheWrite1h;
  const context = request.input * rates.input + request.cacheRead * rates.cacheRead + writes;
  return (context + request.output * rates.output) / 1e6;
}
