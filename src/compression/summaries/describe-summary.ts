import type { Summary } from './summaries.ts';

/** A summary as the CLI prints it: its text, then its size beside its source's. */
export function describeSummary({ id, title, text, tokens, originalTokens }: Summary): string {
  const [before, after] = [originalTokens, tokens].map((count) => count.toLocaleString('en-US'));
  return `${text}\n\nStored as ${id} (${title}): about ${before} tokens summarised in ${after}.`;
}
