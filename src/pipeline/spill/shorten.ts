import type { Runtime } from '../../config/runtime.ts';
import type { Settings } from '../../config/schema.ts';
import { SPILL_SETTINGS } from '../../config/settings/spill.ts';
import type { HostCapabilities } from '../../core/capabilities.ts';
import type { ToolKind, ToolResult } from '../../core/events.ts';
import { MAX_REPLACEMENT_CHARS } from '../../core/limits.ts';
import type { ReduceRequest, Reduction } from '../../core/reduction.ts';
import { judgeCommand } from '../../rules/command-policy.ts';
import { reduceWithRules } from '../../rules/reducer.ts';
import { maskSecrets } from '../../rules/secrets.ts';
import { isDataFile } from './data-files.ts';
import { frameLine } from './frame.ts';

/** Shortening a result that would fit must save this share, frame included, to be worth the risk of a fetch-back. */
const MIN_OPTIONAL_SAVING = 0.25;
const PREVIEWED_EARLY: readonly ToolKind[] = ['shell', 'search', 'mcp'];
const FRAME_RESERVE_CHARS = 400;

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

function depthFor(result: ToolResult, { settings }: Runtime): Pick<ReduceRequest, 'depth' | 'isOptional'> {
  if (settings.mode === 'tidy') return { depth: 'tidy' };
  const limit = result.tool === 'fetch' ? settings.defaultWebFetchChars : settings.maxInlineChars;
  const hostWouldCut = result.hostText !== undefined && result.hostText.length < result.text.length;
  if (result.text.length > limit || hostWouldCut) return { depth: 'preview' };
  const isEarly = PREVIEWED_EARLY.includes(result.tool) && result.text.length >= earlyPreviewChars(settings);
  return isEarly ? { depth: 'preview', isOptional: true } : { depth: 'denoise' };
}

function lineCapFor(result: ToolResult, { settings }: Runtime): number | undefined {
  const capped = result.tool === 'shell' && settings.execRewriteBackend !== 'off';
  return capped && judgeCommand(result.subject).kind === 'unbounded' ? settings.readOnlyExecMaxLines : undefined;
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
  const { depth, isOptional } = depthFor(result, runtime);
  const { text, count: masked } = maskSecrets(result.text, runtime);
  const room = depth === 'tidy' ? hostRoom : Math.min(hostRoom, settings.maxInlineChars);
  const { tool, subject, exitCode } = result;
  const maxLines = lineCapFor(result, runtime);
  const maxChars = room - FRAME_RESERVE_CHARS;
  return { request: { text, tool, subject, exitCode, depth, isOptional, maxLines, maxChars }, masked };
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
  const worthwhile = result.text.length * (isOverLimit ? 1 : 1 - MIN_OPTIONAL_SAVING);
  return shown.length < Math.min(worthwhile, hostRoom) ? { shown, stored: request.text, masked, reduction } : undefined;
}
