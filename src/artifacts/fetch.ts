import * as z from 'zod/mini';
import type { Runtime } from '../config/runtime.ts';
import type { Image } from '../core/image.ts';
import { UserError } from '../core/user-error.ts';
import { callsNamed } from './find.ts';
import { storedImage } from './image.ts';
import type { ArtifactInfo } from './index-log.ts';
import type { Reach } from './reach.ts';
import { searchArtifacts } from './search.ts';
import { artifactsNamed, printShown, type ShowRequest, showArtifacts } from './show.ts';

/** The room for the results of calls that a query names only in part. A search's hits may follow them. */
const NAMED_CHARS = 8000;
const NAMED_CALLS = 3;

const scalar = z.union([z.string(), z.number()]);
/** Models send a number for a line and a list for a range or for ids, and leave unused fields empty or null. */
const field = z.pipe(
  z.nullish(z.union([scalar, z.array(scalar)])),
  z.transform((value) => String(value ?? '') || undefined),
);
const flag = z.pipe(
  z.nullish(z.union([z.boolean(), z.enum(['true', 'false'])])),
  z.transform((value) => String(value) === 'true'),
);
const inputSchema = z.object({
  id: field,
  lines: field,
  grep: field,
  query: field,
  failure: field,
  file: field,
  path: field,
  fold: flag,
  column: z.optional(z.coerce.number().check(z.gte(1), z.multipleOf(1))),
  all: flag,
});

export interface Fetched {
  text: string;
  /** In place of the text, for a host that can show one. */
  image?: Image;
}

async function shown(home: string, request: ShowRequest): Promise<Fetched> {
  const parts = await showArtifacts(home, request);
  const artifact = parts[0] && 'artifact' in parts[0] ? parts[0].artifact : undefined;
  const image = artifact && storedImage(artifact);
  return image ? { text: `[spillway ${artifact.id}: an image]`, image } : { text: printShown(parts) };
}

/** The results of the latest calls that a query names, and then the best lines of everything else. */
async function searched(
  runtime: Runtime,
  query: string,
  calls: ArtifactInfo[],
  reach: Reach,
  all: boolean,
): Promise<string> {
  const isLatest = (call: ArtifactInfo): boolean =>
    calls.find(({ subject, isInput }) => subject === call.subject && isInput === call.isInput) === call;
  const id = calls
    .filter(isLatest)
    .slice(0, NAMED_CALLS)
    .map((call) => call.id)
    .join();
  const parts = id ? await showArtifacts(runtime.home, { id, reach, maxChars: NAMED_CHARS }) : [];
  const whole = parts.flatMap((part) => ('error' in part || part.next ? [] : part.artifact.id));
  const rest = { ...reach, denied: [...(reach.denied ?? []), ...whole] };
  const { hits, text } = await searchArtifacts(runtime, query, { reach: rest, all });
  return [printShown(parts), (hits.length > 0 || !id) && text].filter(Boolean).join('\n');
}

/** Answers a call of the fetch tool, whose input is as the model wrote it. */
export async function fetchWithin(runtime: Runtime, reach: Reach, input: unknown): Promise<Fetched> {
  const { data, error } = z.safeParse(inputSchema, input);
  if (!data)
    throw new UserError(`The value of ${error.issues[0]?.path.join('.') || 'the input'} is of the wrong kind.`);
  const { query, all, ...request } = data;
  if (request.id) return shown(runtime.home, { ...request, reach });
  const words = query ?? request.grep;
  if (!words) throw new UserError('Give an id, with lines such as "40-80" or with grep, or else a query.');
  const { calls, isExact } = query ? callsNamed(runtime.home, query, reach) : { calls: [], isExact: false };
  const isNarrowed = request.lines ?? request.grep ?? request.failure ?? request.file ?? request.path;
  if (isExact || (isNarrowed && calls.length > 0)) return shown(runtime.home, { ...request, run: query, reach });
  return { text: await searched(runtime, words, calls, reach, all) };
}

/** The artifacts that a call of the fetch tool may read, for the host to judge the calls that made them. */
export function fetchReads(home: string, reach: Reach, input: unknown): ArtifactInfo[] {
  return artifactsNamed(home, reach, z.safeParse(inputSchema, input).data?.id);
}
