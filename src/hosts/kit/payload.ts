import * as z from 'zod/mini';

/** Checks a host's payload. The error names the fields at fault and none of their values. */
export function parsePayload<Value>(schema: z.ZodMiniType<Value>, payload: unknown): Value {
  const { data, error } = z.safeParse(schema, payload);
  if (!error) return data;
  const fields = error.issues.map(({ path }) => path.join('.') || 'the top level');
  throw new Error(`the payload has an unexpected shape at ${fields.join(', ')}`);
}
