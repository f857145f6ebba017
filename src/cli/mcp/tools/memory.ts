import * as z from 'zod/mini';
import { clipped } from '../../../core/lines.ts';
import { buildContext } from '../../../memory/build-context.ts';
import { deleteMemory, getMemory, listMemories, noSuchMemory } from '../../../memory/memories.ts';
import { saveMemory } from '../../../memory/save-memory.ts';
import { PRIORITIES } from '../../../memory/store.ts';
import { described, mcpTool } from '../tool.ts';

const MAX_LISTED = 100;
const OPENING_CHARS = 100;

export const memorySave = mcpTool({
  name: 'memory_save',
  description: 'Save a fact about this project for later sessions, in place of any with the same key.',
  input: {
    key: z.optional(z.string()),
    content: z.string(),
    tags: described(z.optional(z.array(z.string())), 'Words that a prompt about it would use.'),
    priority: described(z.optional(z.enum(PRIORITIES)), 'Critical ones are given to every session.'),
  },
  writes: true,
  run(given, runtime) {
    const { memory, masked } = saveMemory(runtime, given);
    return `Saved memory ${memory.key}${masked > 0 ? ', with its secrets masked' : ''}.`;
  },
});

export const memoryGet = mcpTool({
  name: 'memory_get',
  description: 'Read one saved memory.',
  input: { key: z.string() },
  run({ key }, runtime) {
    const memory = getMemory(runtime, key);
    if (!memory) throw noSuchMemory(runtime, key);
    return memory.content;
  },
});

export const memoryList = mcpTool({
  name: 'memory_list',
  description: 'List saved memories by key.',
  input: { query: described(z.optional(z.string()), 'Only those with these words.') },
  run({ query }, runtime) {
    const memories = listMemories(runtime, { query });
    const listed = memories.slice(0, MAX_LISTED);
    return {
      total: memories.length,
      memories: listed.map(({ key, priority, content }) => ({
        key,
        priority,
        opening: clipped(content, OPENING_CHARS),
      })),
    };
  },
});

export const memoryDelete = mcpTool({
  name: 'memory_delete',
  description: 'Delete one of this project’s memories.',
  input: { key: z.string() },
  writes: true,
  run({ key }, runtime) {
    if (!deleteMemory(runtime, key)) throw noSuchMemory(runtime, key);
    return `Deleted memory ${key}.`;
  },
});

export const context = mcpTool({
  name: 'context',
  description: 'The saved memories, skills and session summaries that bear on a subject.',
  input: { query: z.string(), budget: described(z.optional(z.int().check(z.gte(1))), 'The most tokens.') },
  run({ query, budget }, runtime) {
    const { renderedText, leftOut } = buildContext(runtime, query, { budget });
    return (
      renderedText ||
      (leftOut.length > 0 ? 'What matches does not fit. Raise the budget.' : 'Nothing saved is about that.')
    );
  },
});
