import * as z from 'zod/mini';

export const NO_LIMIT = Number.MAX_SAFE_INTEGER;

export interface Setting<Value> {
  fallback: Value;
  about: string;
  /** Finishes the sentence "it must be …". */
  expects: string;
  /** Built on demand: most hook runs set nothing, and validate nothing. */
  schema: () => z.ZodMiniType<Value>;
  /** A repository may be hostile, so its settings file cannot set this. */
  userOnly?: boolean;
  /** The only values that a project may give, each doing less than the one before. */
  less?: readonly Value[];
  /** Stands in for a wrong value, where the default might do more than was meant. */
  safest?: Value;
}

export function flag(fallback: boolean, about: string): Setting<boolean> {
  return { fallback, about, expects: 'true or false', schema: () => z.boolean() };
}

export function whole(fallback: number, min: number, about: string, max?: number): Setting<number> {
  const expects = `a whole number ${max === undefined ? `of ${min} or more` : `from ${min} to ${max}`}`;
  return { fallback, about, expects, schema: () => z.int().check(z.gte(min), z.lte(max ?? NO_LIMIT)) };
}

export function amount(fallback: number, min: number, max: number, about: string): Setting<number> {
  const expects = `a number from ${min} to ${max}`;
  return { fallback, about, expects, schema: () => z.number().check(z.gte(min), z.lte(max)) };
}

export function text(fallback: string, about: string): Setting<string> {
  return { fallback, about, expects: 'text', schema: () => z.string() };
}

export function list(about: string): Setting<readonly string[]> {
  return { fallback: [], about, expects: 'a list of texts', schema: () => z.array(z.string()) };
}

/** The first choice is the default. */
export function choice<const Choice extends string>(
  choices: readonly [Choice, ...Choice[]],
  about: string,
): Setting<Choice> {
  return { fallback: choices[0], about, expects: `one of ${choices.join(', ')}`, schema: () => z.enum(choices) };
}

export function userOnly<Value>(setting: Setting<Value>): Setting<Value> {
  return { ...setting, userOnly: true };
}

export function safestAt<Value>(safest: NoInfer<Value>, setting: Setting<Value>): Setting<Value> {
  return { ...setting, safest };
}

/** Something that Spillway does. A project may turn it down to one of `less`, but never up. */
export function lever<Value>(setting: Setting<Value>, ...less: [NoInfer<Value>, ...NoInfer<Value>[]]): Setting<Value> {
  return { ...setting, less, safest: less.at(-1) };
}

/** A lever that is on or off. */
export function toggle(fallback: boolean, about: string): Setting<boolean> {
  return lever(flag(fallback, about), false);
}

/** Past it something of the user's is deleted or summarised, so only they set it, and a wrong value means no limit. */
export function limit(fallback: number, min: number, about: string): Setting<number> {
  return safestAt(NO_LIMIT, userOnly(whole(fallback, min, about)));
}
