import { claudeVersion } from './model-name.ts';

/** Medians of real request sizes over `o200k_base` counts, from public transcripts. The tokenizer changed at 4.7. */
const CLAUDE_UP_TO_4_6 = 1.16;
const CLAUDE_FROM_4_7 = 1.62;

/** How many of a model's own tokens one `o200k_base` token stands for. It is 1 for models we have not measured. */
export function tokenScale(model: string | undefined): number {
  const version = claudeVersion(model ?? '');
  if (version === undefined) return 1;
  return version >= 407 ? CLAUDE_FROM_4_7 : CLAUDE_UP_TO_4_6;
}
