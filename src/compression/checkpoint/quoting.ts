/** Sets text apart exactly as it is, in a fence that nothing inside it can close. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

/** Unlike `clipped`, this leaves line breaks and spacing as they are. */
export function cutAt(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${text.slice(0, maxChars - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function paragraphs(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export interface MarkdownLine {
  text: string;
  /** True for the fences too. */
  inCode: boolean;
}

export function markdownLines(markdown: string): MarkdownLine[] {
  let open = '';
  return markdown.split(/\r\n?|\n/).map((text) => {
    const [, fence = '', rest = ''] = /^\s*(`{3,}|~{3,})(.*)$/.exec(text) ?? [];
    const wasOpen = open !== '';
    if (!wasOpen && !rest.includes('`')) open = fence;
    else if (fence.startsWith(open) && rest.trim() === '') open = '';
    return { text, inCode: wasOpen || open !== '' };
  });
}

export function roughTokens(tokens: number): string {
  if (tokens < 1000) return String(Math.round(tokens));
  return `${Number((tokens / 1000).toFixed(tokens < 20_000 ? 1 : 0))}k`;
}
