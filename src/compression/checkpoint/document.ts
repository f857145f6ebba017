import { markdownLines, paragraphs } from '../../core/markdown.ts';

/** Each section's title, and the words that find it in a file that titles it differently. */
const SECTIONS = {
  rules: ['Rules in force', /\brules?\b/i],
  open: ['Open questions and requests', /\b(?:open|unsettled|questions?)\b/i],
  plan: ['Goal, plan and next action', /\b(?:goal|plan)\b/i],
  decisions: ['Decisions', /\bdecisions?\b/i],
  approaches: ['What worked and what failed', /\b(?:worked|failed|approaches)\b/i],
  exact: ['Exact text', /\b(?:exact|verbatim)\b/i],
  manifest: ['Manifest', /\bmanifest\b/i],
} as const;

export type SectionName = keyof typeof SECTIONS;
export const SECTION_NAMES = Object.keys(SECTIONS) as SectionName[];
export const titleOf = (name: SectionName): string => SECTIONS[name][0];

/** What follows this heading in a section is copied by us at each compaction, so nobody has to carry it forward. */
const CAPTURED_HEADING = '### Captured word for word';
const ITEM_MARK = /^ ?(?:[-*+]|(?:\*\*)?\d{1,2}[.)](?:\*\*)?)\s/;
const NOTHING = /^\W*(?:none|nothing|n\/a)(?: \w+){0,2}\W*$/i;

export type Sections = Partial<Record<SectionName, string>>;

export interface CheckpointDocument {
  header: Record<string, string>;
  sections: Sections;
}

/** Models like to wrap a whole reply in a code fence. */
function unwrapped(markdown: string): string {
  const text = markdown.trim();
  const opening = /^(?:[^#\n]*\n+)?(`{3,})(?:markdown|md)?\r?\n/.exec(text);
  if (!opening?.[1]) return text;
  const closing = text.lastIndexOf(`\n${opening[1]}`);
  return text.slice(opening[0].length, closing >= opening[0].length ? closing : undefined);
}

export function parseCheckpoint(markdown: string): CheckpointDocument {
  const header: Record<string, string> = {};
  const sections: Sections = {};
  let current: SectionName | undefined;
  for (const { text, inCode } of markdownLines(unwrapped(markdown))) {
    const title = inCode ? undefined : /^#{1,2}\s+(.+)/.exec(text)?.[1];
    const found = title && SECTION_NAMES.find((name) => sections[name] === undefined && SECTIONS[name][1].test(title));
    const [, key, value = ''] = (current ? undefined : /^([a-z]+): (.*)$/.exec(text)) ?? [];
    if (found) current = found;
    if (current) sections[current] = found ? '' : `${sections[current]}${text}\n`;
    else if (key) header[key] = value.trim();
  }
  for (const name of SECTION_NAMES) if (sections[name]) sections[name] = sections[name].trim();
  return { header, sections };
}

/** A code fence that is left open would swallow the headings after it. */
function withFencesClosed(section: string): string {
  const lines = markdownLines(`${section}\n`);
  if (!lines.at(-1)?.inCode) return section;
  const closers = new Set(section.match(/`{3,}|~{3,}/g));
  const closer = [...closers].find((fence) => !markdownLines(`${section}\n${fence}\n`).at(-1)?.inCode);
  return `${section}\n${closer}`;
}

export function renderCheckpoint({ header, sections }: CheckpointDocument): string {
  const facts = Object.entries(header).filter(([, value]) => value !== '');
  const body = SECTION_NAMES.map(
    (name, at) => `## ${at + 1}. ${titleOf(name)}\n\n${withFencesClosed(sections[name] || 'None.')}`,
  );
  const lines = facts.map(([key, value]) => `${key}: ${value.replace(/[\r\n]+/g, ' ')}`);
  return `---\n${lines.join('\n')}\n---\n\n${body.join('\n\n')}\n`;
}

/** The part of a section that its writer answers for. */
export function ownPart(section: string = ''): string {
  const own = `\n${section}`.split(`\n${CAPTURED_HEADING}`, 1)[0]?.trim() ?? '';
  return NOTHING.test(own) ? '' : own;
}

export function withCaptured(section: string | undefined, captured: string): string {
  return paragraphs(withFencesClosed(ownPart(section)), captured && `${CAPTURED_HEADING}\n\n${captured}`);
}

/** The list items and paragraphs of a section, each with the lines that continue it. A number stays with its item. */
export function itemsOf(section: string | undefined): string[] {
  const items: string[] = [];
  let isOpen = false;
  for (const { text, inCode } of markdownLines(ownPart(section))) {
    if (text.trim() === '' || (!inCode && /^#{1,6} /.test(text))) isOpen = false;
    else if (items.length > 0 && (inCode || /^\s{2}/.test(text) || (isOpen && !ITEM_MARK.test(text))))
      items[items.length - 1] += `\n${text}`;
    else {
      items.push(text.replace(/^ ?[-*+]\s+/, ''));
      isOpen = true;
    }
  }
  return items.filter((item) => !NOTHING.test(item) && !/^[^\n]{0,40}:\W*$|^\W*$/u.test(item.replace(/\p{L}/gu, 'a')));
}

export function asList(items: readonly string[]): string {
  return items.map((item) => (/^\d{1,2}[.)] /.test(item) ? item : `- ${item}`)).join('\n');
}
