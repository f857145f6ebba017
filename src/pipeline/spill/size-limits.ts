import type { Settings } from '../../config/schema.ts';
import type { ToolResult } from '../../core/events.ts';
import type { ReduceRequest, Step } from '../../core/reduction.ts';
import { judgeCommand } from '../../rules/command-policy.ts';
import { stepsOf } from '../../rules/output-steps.ts';

/** The most that a preview or an outline takes, besides the answers in it that stay whole. */
const PREVIEW_CHARS = 12_000;
const FRAME_RESERVE_CHARS = 400;
/** Shortening a result that would fit must save this share, frame included. */
const MIN_SAVING_SHARE = 0.25;
/**
 * What a preview is expected to cost in fetch-backs: about half of them are fetched back, and a request costs as much
 * as 2,000 tokens kept for the session.
 */
const FETCH_BACK_CHARS = 3600;
/** An answer beside a long log stays whole if it leaves the log some of the room. */
const WHOLE_ANSWER_SHARE = 0.85;

interface Limits extends Omit<ReduceRequest, 'text' | 'tool' | 'subject'> {
  /** A preview that saves no more than this is not worth making. */
  leastSavingChars: number;
}

function stepsFor({ tool, subject }: ToolResult): Step[] {
  return tool === 'shell' ? stepsOf(subject) : [{ prints: 'answer', isBounded: false }];
}

function inlineCharsFor({ tool }: ToolResult, { maxInlineChars, defaultWebFetchChars }: Settings): number {
  return tool === 'fetch' ? Math.min(maxInlineChars, defaultWebFetchChars) : maxInlineChars;
}

/** The cap on a read-only command's lines, if this result is over it. */
function exceededLineCap({ tool, subject, text }: ToolResult, cap: number): number | undefined {
  const isOver = tool === 'shell' && text.length > cap && text.trimEnd().split('\n', cap + 1).length > cap;
  return isOver && judgeCommand(subject).kind === 'unbounded' ? cap : undefined;
}

/** How a result is to be shortened, by its size, its command and the settings. Gives undefined when it passes whole. */
export function limitsFor(result: ToolResult, hostRoom: number, settings: Settings): Limits | undefined {
  const { text, hostText = text, exitCode } = result;
  const { length } = text;
  const inlineChars = inlineCharsFor(result, settings);
  const totalChars = Math.min(hostRoom, inlineChars) - FRAME_RESERVE_CHARS;
  const sizes = { totalChars, maxChars: Math.min(totalChars, PREVIEW_CHARS - FRAME_RESERVE_CHARS) };
  if (settings.mode === 'tidy') return { depth: 'tidy', ...sizes, leastSavingChars: length * MIN_SAVING_SHARE };
  const steps = stepsFor(result);

  // More than the host would send, or than the settings allow: an outline of an answer, a preview of a log.
  const maxLines = exceededLineCap(result, settings.readOnlyExecMaxLines);
  if (maxLines || length > Math.min(inlineChars, hostText.length)) {
    const wholeAnswerChars = maxLines ? 0 : WHOLE_ANSWER_SHARE * Math.min(length, totalChars);
    return { depth: 'preview', steps, ...sizes, maxLines, wholeAnswerChars, leastSavingChars: 0 };
  }

  // An answer that the host would send whole: all of it. So is what an unknown program prints, if the agent bounded it.
  const programs = steps.filter((step) => step.prints !== 'label');
  const isAskedFor = programs.length > 0 && programs.every((step) => step.prints === 'answer' || step.isBounded);
  if (isAskedFor && programs.every((step) => step.prints !== 'log')) return undefined;

  // A log: a preview, with any answer in it whole. A short one, or one that the agent bounded, loses only its noise.
  return {
    depth: isAskedFor || length < settings.previewFromChars ? 'denoise' : 'preview',
    steps,
    ...sizes,
    isOptional: true,
    wholeAnswerChars: length,
    // What a failed or bounded run hides is likely to be fetched back, so hiding it must save more than that costs.
    leastSavingChars: isAskedFor || exitCode ? FETCH_BACK_CHARS : Math.min(FETCH_BACK_CHARS, length * MIN_SAVING_SHARE),
  };
}
