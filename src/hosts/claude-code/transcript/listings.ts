import { briefly } from '../../../prompt-cache/brief-listings.ts';
import { asFields, asList, asText, type Fields } from '../../../sessions/fields.ts';
import type { Listing } from '../../../sessions/reader.ts';
import { entriesIn, type ListingKind } from '../listing-text.ts';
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

function withRest(kind: ListingKind, listings: Listing[], text: string): Listing[] {
  const rest = new Map(
    entriesIn(kind, text).map((each) => [each.name, each.description.length - briefly(each.description).length]),
  );
  return listings.map((listing) => ({ ...listing, restChars: rest.get(listing.name) || undefined }));
}

/** What an attachment adds to the fixed start of every request. */
export function listingsIn(attachment: Fields): Listing[] {
  const { addedTypes, addedNames, addedLines, addedBlocks } = attachment;
  switch (attachment.type) {
    case 'skill_listing':
      return withRest('skill', skills(attachment), asText(attachment.content));
    case 'agent_listing_delta':
      return withRest('agent', named('agent', addedTypes, addedLines), asList(addedLines).join('\n'));
    case 'deferred_tools_delta':
      return named('deferred-tool', addedNames, addedLines).map(withServer);
    case 'mcp_instructions_delta':
      return named('mcp-instructions', addedNames, addedBlocks).map((listing) => ({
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
