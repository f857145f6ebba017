/** Sets text apart exactly as it is, in a fence that nothing inside it can close. */
export function fenced(text: string, language: string = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

export function paragraphs(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

interface MarkdownLine {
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
