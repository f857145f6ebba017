import * as z from 'zod/mini';
import { excerptOf } from '../../artifacts/excerpt.ts';
import { findArtifact } from '../../artifacts/find.ts';
import { storedImage } from '../../artifacts/image.ts';
import { searchArtifacts } from '../../artifacts/search.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Origin } from '../../core/events.ts';
import type { Image } from '../../core/image.ts';
import { UserError } from '../../core/user-error.ts';
import { despiteFaults } from '../../store/faults.ts';
import { chargeOwnRead } from './charge-read.ts';

interface FetchCall {
  callId?: string;
  toolName: string;
  input: unknown;
}

/** Models send a line's number as a number, and leave unused fields empty or null. */
const field = z.pipe(
  z.optional(z.nullable(z.union([z.string(), z.number()]))),
  z.transform((value) => String(value ?? '') || undefined),
);
const inputSchema = z.object({
  id: field,
  lines: field,
  grep: field,
  query: field,
  failure: field,
  file: field,
  fold: z.pipe(
    z.optional(z.nullable(z.boolean())),
    z.transform((value) => value ?? false),
  ),
  column: z.optional(z.int().check(z.gte(1))),
  all: z.optional(z.boolean()),
});

interface Fetched {
  text: string;
  isError?: boolean;
  /** In place of the text, for a host that can show one. */
  image?: Image;
}

async function fetched(runtime: Runtime, { input }: FetchCall): Promise<Fetched> {
  const { data } = z.safeParse(inputSchema, input);
  const { id, query, all, ...request } = data ?? {};
  if (id) {
    const artifact = findArtifact(runtime.home, id);
    const image = storedImage(artifact);
    if (image) return { text: `[spillway ${artifact.id}: an image]`, image };
    const { text, next } = excerptOf(artifact, request);
    // An excerpt that stops short ends with the shell command for the rest.
    if (!next) return { text };
    return {
      text: `${text.slice(0, text.lastIndexOf('\n[More: '))}\n[More: the same call with ${JSON.stringify(next)}]`,
    };
  }
  const words = query ?? data?.grep;
  if (!words) throw new UserError('Give an id, with lines such as "40-80" or with grep, or else a query.');
  return searchArtifacts(runtime, words, { here: true, all });
}

/** Serves a call of the tool that a host's plugin gives the model to get hidden text back, and charges for it. */
export async function fetchBack(runtime: Runtime, origin: Origin, call: FetchCall): Promise<Fetched> {
  try {
    const { text, image } = await fetched(runtime, call);
    const result = { toolName: call.toolName, subject: JSON.stringify(call.input), text };
    despiteFaults(runtime.home, 'ledger', () => chargeOwnRead('fetch-back', { ...call, origin, result }, runtime));
    return { text, image };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { text: error.message, isError: true };
  }
}
