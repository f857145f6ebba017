import type { Runtime } from '../../config/runtime.ts';
import type { Settings } from '../../config/schema.ts';
import { SPILL_SETTINGS } from '../../config/settings/spill.ts';
import type { HostCapabilities } from '../../core/capabilities.ts';
import type { ToolKind, ToolResult } from '../../core/events.ts';
import { MAX_REPLACEMENT_CHARS } from '../../core/limits.ts';
import type { ReduceRequest, Reduction, Step } from '../../core/reduction.ts';
import { judgeCommand } from '../../rules/command-policy.ts';
import { isLeftAlone } from '../../rules/left-alone.ts';
import { stepsOf } from '../../rules/output-steps.ts';
import { reduceWithRules } from '../../rules/reducer.ts';
import { maskSecrets } from '../../rules/secrets.ts';
import { isDataFile } from './data-files.ts';
import { frameLine } from './frame.ts';

/** Shortening a result that would fit must save this share, frame included, to be worth the risk of a fetch-back. */
const MIN_OPTIONAL_SAVING = 0.25;
const PREVIEWED_EARLY: readonly ToolKind[] = ['shell', 'search', 'mcp'];
const FRAME_RESERVE_CHARS = 400;
/**
 * What a preview is expected to cost in fetch-backs: about half of them are fetched back, and a request costs as much
 * as 2,000 tokens kept for the session. An answer this far over its limit still passes whole.
 */
const FETCH_BACK_CHARS = 3600;
/** What a host sends whole, where it does not tell us. */
const HOST_INLINE_CHARS = 30_000;

type Limits = Omit<ReduceRequest, 'text' | 'tool' | 'subject'>;

export interface Shortened {
  /** What the model is shown: the frame and the kept lines. */
  shown: string;
  /** What must be stored first: the whole output, with its secrets masked. */
  stored: string;
  masked: number;
  reduction: Reduction;
}

/** The size from which a result may get a preview though it would fit. A user who asked for more inline gets none. */
export function earlyPreviewChars({ mode, maxInlineChars, previewFromChars }: Settings): number {
  const isOff = mode === 'tidy' || maxInlineChars > SPILL_SETTINGS.maxInlineChars.fallback;
  return isOff ? Number.POSITIVE_INFINITY : previewFromChars;
}

/** Whether every part of the command is known to print an answer, or is a log of which the agent chose how much to see. */
function isAllAskedFor(steps: readonly Step[]): boolean {
  return (
    steps.length > 0 && steps.every((step) => step.prints === 'label' || step.prints === 'answer' || step.isBounded)
  );
}

function isBoundedAnswer(steps: readonly Step[]): boolean {
  const programs = steps.filter((step) => step.prints !== 'label');
  return programs.some((step) => step.isBounded) && programs.every((step) => step.prints === 'answer');
}

function stepsFor({ tool, subject, ranged = false }: ToolResult): Step[] {
  if (tool === 'shell') return stepsOf(subject);
  return tool === 'mcp' ? [] : [{ prints: 'answer', isBounded: ranged }];
}

/** How a result is to be shortened, by its size, its command and the settings. Gives undefined when it passes whole. */
function limitsFor(result: ToolResult, hostRoom: number, runtime: Runtime): Limits | undefined {
  const { settings, userSettings } = runtime;
  const { tool, text, hostText } = result;
  if (settings.mode === 'tidy') return { depth: 'tidy', maxChars: hostRoom - FRAME_RESERVE_CHARS };
  const name = tool === 'fetch' ? 'defaultWebFetchChars' : 'maxInlineChars';
  const inline = settings[name];
  const isUsersLimit = inline !== SPILL_SETTINGS[name].fallback;
  const hostWouldCut = hostText !== undefined && hostText.length < text.length;
  const isOver = text.length > inline || hostWouldCut;
  const isEarly = !isOver && PREVIEWED_EARLY.includes(tool) && text.length >= earlyPreviewChars(settings);
  // A user who has set `previewFromChars` wants previews from there on, of answers too.
  const previewsAnswers = userSettings.previewFromChars !== undefined && text.length >= earlyPreviewChars(settings);
  const maxLines = lineCapFor(result, runtime);
  const steps = stepsFor(result);
  const isStrict = isUsersLimit || previewsAnswers || maxLines !== undefined;
  if (!hostWouldCut && !previewsAnswers && maxLines === undefined) {
    if (!isOver && isAllAskedFor(steps)) return undefined;
    if (!isStrict && isBoundedAnswer(steps) && text.length <= (hostText?.length ?? HOST_INLINE_CHARS)) return undefined;
  }
  const room = Math.min(hostRoom, settings.maxInlineChars, isEarly && previewsAnswers ? text.length / 2 : text.length);
  const wholeAnswerChars = hostWouldCut
    ? Math.min(inline, text.length / 2)
    : inline + (isStrict ? 0 : FETCH_BACK_CHARS);
  return {
    depth: isOver || isEarly ? 'preview' : 'denoise',
    isOptional: isEarly,
    steps: isStrict ? steps.map((step) => ({ ...step, isBounded: false })) : steps,
    maxLines,
    maxChars: Math.floor(room) - FRAME_RESERVE_CHARS,
    wholeAnswerChars: previewsAnswers ? 0 : wholeAnswerChars,
    totalChars: Math.floor(isStrict ? room : Math.min(hostRoom, text.length)) - FRAME_RESERVE_CHARS,
  };
}

function lineCapFor(result: ToolResult, { settings, userSettings }: Runtime): number | undefined {
  const maxLines = userSettings.readOnlyExecMaxLines;
  if (maxLines === undefined || result.tool !== 'shell' || settings.execRewriteBackend === 'off') return undefined;
  return judgeCommand(result.subject).kind === 'unbounded' ? maxLines : undefined;
}

/** What the reducer is asked to do with a result, its secrets masked. Gives undefined for one that always passes. */
export function requestFor(
  result: ToolResult,
  hostRoom: number,
  runtime: Runtime,
): { request: ReduceRequest; masked: number } | undefined {
  const { settings } = runtime;
  if (result.text.length < settings.minReduceChars) return undefined;
  if (result.tool === 'read' && (result.ranged || !isDataFile(result.subject, result.text))) return undefined;
  const { tool, toolName, subject, exitCode } = result;
  if (isLeftAlone(toolName, tool === 'shell' ? subject : undefined, settings)) return undefined;
  const limits = limitsFor(result, hostRoom, runtime);
  if (!limits) return undefined;
  const { text, count: masked } = maskSecrets(result.text, runtime);
  return { request: { text, tool, subject, exitCode, isPartial: result.partial !== undefined, ...limits }, masked };
}

/** Decides what the model should see of a result, and writes nothing. Gives undefined when it should see all of it. */
export function shorten(
  result: ToolResult,
  can: HostCapabilities,
  runtime: Runtime,
  id: string,
): Shortened | undefined {
  const hostRoom = can.replace ? (can.maxResultChars ?? MAX_REPLACEMENT_CHARS) : can.maxContextChars;
  const asked = requestFor(result, hostRoom, runtime);
  const reduction = asked && reduceWithRules(asked.request, runtime);
  if (!asked || !reduction) return undefined;
  const { request, masked } = asked;
  const shown = `${frameLine({ id, masked, ...reduction }, result, can, runtime.home)}\n${reduction.body}`;
  const isTooLong = request.depth === 'preview' && !request.isOptional;
  const isOverLimit = isTooLong || reduction.totalLines > (request.maxLines ?? reduction.totalLines);
  // What a failed run hides is likely to be fetched back, so hiding it must save more than that costs.
  const leastSaving = result.exitCode && runtime.userSettings.previewFromChars === undefined ? FETCH_BACK_CHARS : 0;
  const { length } = result.text;
  const worthwhile = isOverLimit ? length : Math.min(length * (1 - MIN_OPTIONAL_SAVING), length - leastSaving);
  return shown.length < Math.min(worthwhile, hostRoom) ? { shown, stored: request.text, masked, reduction } : undefined;
}
