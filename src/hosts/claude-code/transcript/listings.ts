import { asFields, asList, asText, type Fields } from '../../../sessions/fields.ts';
import type { Listing } from '../../../sessions/reader.ts';
import { mcpServer } from '../tool-calls.ts';

function named(kind: Listing['kind'], names: unknown, texts: unknown): Listing[] {
  return asList(names).map((name, at) => ({
    kind,
    name: asText(name),
    chars: asText(asList(texts)[at] ?? name).length,
  }));
}

const withServer = (tool: Listing): Listing => ({ ...tool, server: mcpServer(tool.name) });

/** A description may hold list items of its own, so newer clients' list of names says where each entry starts. */
function skills({ content, names }: Fields): Listing[] {
  const listed: Listing[] = [];
  for (const line of asText(content).split('\n')) {
    const name = /^- (\S+?)(?:: |$)/.exec(line)?.[1];
    if (name && (!names || asList(names).includes(name))) listed.push({ kind: 'skill', name, chars: 0 });
    const open = listed.at(-1);
    if (open) open.chars += line.length + 1;
  }
  return listed;
}

/** What an attachment adds to the fixed start of every request. */
export function listingsIn(attachment: Fields): Listing[] {
  switch (attachment.type) {
    case 'skill_listing':
      return skills(attachment);
    case 'agent_listing_delta':
      return named('agent', attachment.addedTypes, attachment.addedLines);
    case 'deferred_tools_delta':
      return named('deferred-tool', attachment.addedNames, attachment.addedLines).map(withServer);
    case 'mcp_instructions_delta':
      return named('mcp-instructions', attachment.addedNames, attachment.addedBlocks).map((listing) => ({
        ...listing,
        server: listing.name.replace(/[^\w-]/g, '_'),
      }));
    case 'prompt_snapshot':
      return asList(attachment.tools).map((tool) =>
        withServer({ kind: 'tool', name: asText(asFields(tool).name), chars: JSON.stringify(tool).length }),
      );
    case 'instructions':
      return asList(attachment.files)
        .map(asFields)
        .map(({ path, content }) => ({ kind: 'instructions', name: asText(path), chars: asText(content).length }));
    default:
      return [];
  }
}
