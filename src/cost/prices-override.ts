import * as z from 'zod/mini';
import { readUserJson } from '../config/user-file.ts';
import { UserError } from '../core/user-error.ts';

function buildSchema() {
  const rate = z.number().check(z.gte(0));
  const rates = {
    input: rate,
    output: rate,
    cacheRead: z.optional(rate),
    cacheWrite5m: z.optional(rate),
    cacheWrite1h: z.optional(rate),
  };
  const entry = z.strictObject({
    ...rates,
    fastMultiplier: z.optional(rate),
    longContext: z.optional(z.strictObject({ aboveTokens: rate, ...rates })),
  });
  return z.object({ version: z.optional(z.literal(1)), models: z.record(z.string(), entry) });
}

export type PriceEntry = z.infer<ReturnType<typeof buildSchema>>['models'][string];

const EXAMPLE = '{ "models": { "my-model": { "input": 3, "output": 15 } } }';

/** Reads a user's own prices, which have the shape of the built-in file. */
export function readPriceOverrides(path: string): Record<string, PriceEntry> {
  const { data, error } = z.safeParse(buildSchema(), readUserJson(path) ?? { models: {} });
  if (data) return data.models;
  const [issue] = error.issues;
  const place = issue?.path.join('.') || 'the file';
  const fault =
    issue?.code === 'unrecognized_keys' ? `has the unknown field "${issue.keys[0]}"` : 'is missing or not valid';
  throw new UserError(`${path}: ${place} ${fault}. Give dollars per million tokens as numbers, as in ${EXAMPLE}`);
}
