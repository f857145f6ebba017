export type ListingKind = 'skill' | 'agent';

/** A description may have lines and list items of its own. An agent's ends with its tools. */
const ENTRY = {
  skill: /^- (.+?): (.*(?:\n(?!- .+?: |- \S+$|$).*)*)/gm,
  agent: /^- (.+?): ([\s\S]*?\(Tools: .*\))$/gm,
};

interface ListingEntry {
  name: string;
  description: string;
}

/** The skills or agents that the client's listing describes. */
export function entriesIn(kind: ListingKind, text: string): ListingEntry[] {
  return Array.from(text.matchAll(ENTRY[kind]), ([, name = '', description = '']) => ({ name, description }));
}

/** The same listing with other descriptions, and all else as it was. */
export function withDescriptions(kind: ListingKind, text: string, describe: (entry: ListingEntry) => string): string {
  return text.replace(ENTRY[kind], (_entry, name, description) => `- ${name}: ${describe({ name, description })}`);
}
