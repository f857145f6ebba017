import * as z from 'zod/mini';
import type { Reach } from '../../../artifacts/reach.ts';
import { searchArtifacts } from '../../../artifacts/search.ts';
import { printShown, showArtifacts } from '../../../artifacts/show.ts';
import type { Runtime } from '../../../config/runtime.ts';
import { timeArgument } from '../../arguments.ts';
import { described, type McpTool, mcpTool } from '../tool.ts';

const wholeFrom = (min: number): z.ZodMiniOptional<z.ZodMiniInt> => z.optional(z.int().check(z.gte(min)));

export type ReachOf = (runtime: Runtime) => Reach | undefined;

export const show = (reachOf: ReachOf): McpTool =>
  mcpTool({
    name: 'show',
    description: 'Get back lines of a tool output that Spillway shortened. Takes the arguments of `spillway show`.',
    input: {
      id: described(z.optional(z.string()), 'From the preview’s first line. Several may be joined by commas.'),
      run: described(z.optional(z.string()), 'In place of an id, the command or path.'),
      lines: described(z.optional(z.string()), 'Such as 40-80, 40- or 40.'),
      column: described(wholeFrom(1), 'Where to start in the first line.'),
      grep: described(z.optional(z.string()), 'A JavaScript regular expression.'),
      ignoreCase: z.optional(z.boolean()),
      context: described(wholeFrom(0), 'Lines on each side of a match.'),
      fold: described(z.optional(z.boolean()), 'Leave out a log’s noise.'),
      failure: described(z.optional(z.string()), 'Only the failure with this name.'),
      file: described(z.optional(z.string()), 'Only this file’s hunks or hits.'),
      path: described(z.optional(z.string()), 'A JSONPath into stored JSON.'),
    },
    run: async (request, runtime) =>
      printShown(await showArtifacts(runtime.home, { ...request, reach: reachOf(runtime) })),
  });

export const search = (reachOf: ReachOf): McpTool =>
  mcpTool({
    name: 'search',
    description: 'Find lines in stored tool outputs, by a question or a name.',
    input: {
      query: z.string(),
      since: described(z.optional(z.string()), 'An age such as 7d, or an ISO date.'),
      limit: wholeFrom(1),
    },
    run: async ({ query, since, ...options }, runtime) => {
      const from = since === undefined ? undefined : timeArgument('since', since, runtime.now());
      return (await searchArtifacts(runtime, query, { ...options, since: from, reach: reachOf(runtime) })).text;
    },
  });
