import { lstatSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import * as z from 'zod/mini';
import type { Artifact } from '../../../artifacts/artifact-file.ts';
import { excerptOf } from '../../../artifacts/excerpt.ts';
import { findArtifact } from '../../../artifacts/find.ts';
import { searchArtifacts } from '../../../artifacts/search.ts';
import { artifactPath } from '../../../store/layout.ts';
import { timeArgument } from '../../arguments.ts';
import { described, mcpTool } from '../tool.ts';

const CACHED_CHARS = 64_000_000;

/** An agent pages through one large output in many calls. */
const opened = new LRUCache<string, { artifact: Artifact; changedAt?: number }>({
  max: 50,
  maxSize: CACHED_CHARS,
  sizeCalculation: ({ artifact }) => artifact.chars + 1,
});

function openArtifact(home: string, id: string): Artifact {
  const changedAt = (artifact: Artifact): number | undefined =>
    lstatSync(artifactPath(home, artifact.id), { throwIfNoEntry: false })?.ctimeMs;
  const known = opened.get(id);
  if (known && known.changedAt === changedAt(known.artifact)) return known.artifact;
  const artifact = findArtifact(home, id);
  opened.set(artifact.id, { artifact, changedAt: changedAt(artifact) });
  return artifact;
}

const wholeFrom = (min: number): z.ZodMiniOptional<z.ZodMiniInt> => z.optional(z.int().check(z.gte(min)));

export const show = mcpTool({
  name: 'show',
  description: 'Get back lines of a tool output that Spillway shortened. Takes the arguments of `spillway show`.',
  input: {
    id: described(z.string(), 'From the preview’s first line.'),
    lines: described(z.optional(z.string()), 'Such as 40-80, 40- or 40.'),
    column: described(wholeFrom(1), 'Where to start in the first line.'),
    grep: described(z.optional(z.string()), 'A JavaScript regular expression.'),
    ignoreCase: z.optional(z.boolean()),
    context: described(wholeFrom(0), 'Lines on each side of a match.'),
    fold: described(z.optional(z.boolean()), 'Leave out a log’s noise.'),
    failure: described(z.optional(z.string()), 'Only the failure with this name.'),
    file: described(z.optional(z.string()), 'Only this file’s hunks or hits.'),
  },
  run: ({ id, ...request }, { home }) => excerptOf(openArtifact(home, id), request).text,
});

export const search = mcpTool({
  name: 'search',
  description: 'Find lines in stored tool outputs, by a question or a name.',
  input: {
    query: z.string(),
    since: described(z.optional(z.string()), 'An age such as 7d, or an ISO date.'),
    here: described(z.optional(z.boolean()), 'Only this project.'),
    limit: wholeFrom(1),
  },
  run: async ({ query, since, ...options }, runtime) => {
    const from = since === undefined ? undefined : timeArgument('since', since, runtime.now());
    return (await searchArtifacts(runtime, query, { ...options, since: from })).text;
  },
});
