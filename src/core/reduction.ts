import type { ToolKind } from './events.ts';

/** What one pipeline of a command line prints. */
export type Step =
  /** `isBounded`: the agent chose what to see, by a range or a limit, or by having its tests’ prints shown. */
  | { prints: 'answer' | 'log' | 'unknown'; isBounded: boolean }
  /** A line from `echo`: its fixed pieces, between which variables go. */
  | { prints: 'label'; pieces: string[] };

export interface ReduceRequest {
  /** Secrets are already masked. Lines are `linesOf(text)`, numbered from 1. */
  text: string;
  tool: ToolKind;
  /** The command, path or address: a hint only. */
  subject: string;
  /** What the command prints, in order. Without it, the content alone decides. */
  steps?: readonly Step[];
  exitCode?: number;
  /** The text is not the whole output, so nothing counted in it is a total. */
  isPartial?: boolean;
  /** `tidy` omits no distinct line, `denoise` removes only noise, and `preview` selects within a budget. */
  depth: 'tidy' | 'denoise' | 'preview';
  /** The output would arrive whole if we did nothing. */
  isOptional?: boolean;
  /** The most lines a preview may show. */
  maxLines?: number;
  /** The most characters a preview may take, besides the answers that stay whole. */
  maxChars: number;
  /** Answers of this many characters in all stay whole. */
  wholeAnswerChars?: number;
  /** The most that the whole answers and the preview of the rest may take together. */
  totalChars?: number;
}

/** A shortened form of an output. */
export interface Reduction {
  /** The kept lines and the numbered gaps between them, with no frame. */
  body: string;
  shownLines: number;
  /** How many of the shown lines are shown only in part. */
  clippedLines?: number;
  totalLines: number;
  /** How the body departs from the exact lines, in a few words for each way. */
  forms?: string[];
  /** The rule that shaped most of it; savings and fetch-backs are counted against it. */
  rule: string;
  /** The few lines that say most, best first, for the index. */
  keyLines: string[];
}
