import type { Runtime } from '../../config/runtime.ts';
import type { Settings } from '../../config/schema.ts';
import { SPILL_SETTINGS } from '../../config/settings/spill.ts';
import type { ToolKind, ToolResult } from '../../core/events.ts';
import type { ReduceRequest, Step } from '../../core/reduction.ts';
import { judgeCommand } from '../../rules/command-policy.ts';
import { stepsOf } from '../../rules/output-steps.ts';

const PREVIEWED_EARLY: readonly ToolKind[] = ['shell', 'search', 'mcp'];
const FRAME_RESERVE_CHARS = 400;
/** Shortening a result that would fit must save this share, frame included. */
const MIN_OPTIONAL_SAVING = 0.25;
/**
 * What a preview is expected to cost in fetch-backs: about half of them are fetched back, and a request costs as much
 * as 2,000 tokens kept for the session. An answer this far over its limit still passes whole.
 */
const FETCH_BACK_CHARS = 3600;
/** What a host sends whole, where it does not tell us. */
const HOST_INLINE_CHARS = 30_000;

export interface Limits extends Omit<ReduceRequest, 'text' | 'tool' | 'subject'> {
  /** A preview that saves no more than this is not worth making. */
  leastSavingChars: number;
}

/** The size from which a result may get a preview though it would fit. A user who asked for more inline gets none. */
function earlyPreviewChars({ mode, maxInlineChars, previewFromChars }: Settings): number {
  const isOff = mode === 'tidy' || maxInlineChars > SPILL_SETTINGS.maxInlineChars.fallback;
  return isOff ? Number.POSITIVE_INFINITY : previewFromChars;
}

function stepsFor({ tool, subject, ranged = false }: ToolResult): Step[] {
  if (tool === 'shell') return stepsOf(subject);
  return tool === 'mcp' ? [] : [{ prints: 'answer', isBounded: ranged }];
}

/** The user's cap on a read-only command's lines, if this result is over it. */
function exceededLineCap({ tool, subject, text }: ToolResult, { settings, userSettings }: Runtime): number | undefined {
  const cap = userSettings.readOnlyExecMaxLines;
  if (cap === undefined || tool !== 'shell' || settings.execRewriteBackend === 'off') return undefined;
  const isOver = text.trimEnd().split('\n', cap + 1).length > cap;
  return isOver && judgeCommand(subject).kind === 'unbounded' ? cap : undefined;
}

/** How a result is to be shortened, by its size, its command and the settings. Gives undefined when it passes whole. */
export function limitsFor(result: ToolResult, hostRoom: number, runtime: Runtime): Limits | undefined {
  const { settings, userSettings } = runtime;
  const { length } = result.text;
  const maxLines = exceededLineCap(result, runtime);
  const optionalSaving = maxLines === undefined ? length * MIN_OPTIONAL_SAVING : 0;
  if (settings.mode === 'tidy') {
    return { depth: 'tidy', maxChars: hostRoom - FRAME_RESERVE_CHARS, leastSavingChars: optionalSaving };
  }

  const limitName = result.tool === 'fetch' ? 'defaultWebFetchChars' : 'maxInlineChars';
  const inlineChars = settings[limitName];
  const hostChars = result.hostText?.length;
  const hostWouldCut = hostChars !== undefined && hostChars < length;
  const isOver = length > inlineChars || hostWouldCut;
  const isEarly = !isOver && PREVIEWED_EARLY.includes(result.tool) && length >= earlyPreviewChars(settings);
  // A user who has set `previewFromChars` wants previews from there on, of answers too.
  const previewsAnswers = userSettings.previewFromChars !== undefined && length >= earlyPreviewChars(settings);
  const isUsersLimit = inlineChars !== SPILL_SETTINGS[limitName].fallback || previewsAnswers || maxLines !== undefined;
  // Our own limits bend for what the agent asked for. The user's and the host's do not.
  const isFirm = isUsersLimit || hostWouldCut;

  const steps = stepsFor(result);
  const programs = steps.filter((step) => step.prints !== 'label');
  const isAskedFor = programs.length > 0 && programs.every((step) => step.prints === 'answer' || step.isBounded);
  const isWanted = isAskedFor && !isOver && !previewsAnswers && maxLines === undefined;
  // A run that the agent bounded is still a log, but loses only its noise.
  if (isWanted && !(isEarly && programs.some((step) => step.prints === 'log'))) return undefined;
  const isBounded = !isFirm && programs.some((step) => step.isBounded) && length <= (hostChars ?? HOST_INLINE_CHARS);
  if (isBounded && programs.every((step) => step.prints === 'answer')) return undefined;

  const answerChars = isBounded && isAskedFor ? length : inlineChars + (isFirm ? 0 : FETCH_BACK_CHARS);
  const room = Math.min(
    hostRoom,
    settings.maxInlineChars,
    inlineChars,
    isEarly && previewsAnswers ? length >> 1 : length,
  );
  // What a failed or bounded run hides is likely to be fetched back, so hiding it must save more than that costs.
  const riskChars = !isFirm && (isOver || isWanted || result.exitCode) ? FETCH_BACK_CHARS : 0;
  return {
    depth: isOver || (isEarly && !isWanted) ? 'preview' : 'denoise',
    isOptional: isEarly,
    steps: isFirm ? steps.map((step) => ({ ...step, isBounded: false })) : steps,
    maxLines,
    maxChars: room - FRAME_RESERVE_CHARS,
    wholeAnswerChars: previewsAnswers ? 0 : Math.min(answerChars, hostWouldCut ? length / 2 : length),
    totalChars: (isFirm ? room : hostRoom) - FRAME_RESERVE_CHARS,
    leastSavingChars: Math.max(riskChars, isOver ? 0 : optionalSaving),
  };
}
