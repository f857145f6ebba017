import type { ToolKind } from './events.ts';

export interface ReduceRequest {
  /** Secrets are already masked. Lines are `linesOf(text)`, numbered from 1. */
  text: string;
  tool: ToolKind;
  /** The command, path or address: a hint only. */
  subject: string;
  exitCode?: number;
  /** `tidy` omits no distinct line, `denoise` removes only noise, and `preview` selects within a budget. */
  depth: 'tidy' | 'denoise' | 'preview';
  /** The output would fit as it is, so a preview is only worth making of what the agent is unlikely to need whole. */
  isOptional?: boolean;
  /** The most lines a preview may show. */
  maxLines?: number;
  /** The most characters a preview may take, whatever its rule's budget. */
  maxChars: number;
}

/** A shortened form of an output. */
export interface Reduction {
  /** The kept lines and the numbered gaps between them, with no frame. */
  body: string;
  shownLines: number;
  totalLines: number;
  /** The rule that shaped most of it; savings and fetch-backs are counted against it. */
  rule: string;
  /** The few lines that say most, best first, for the index. */
  keyLines: string[];
}
