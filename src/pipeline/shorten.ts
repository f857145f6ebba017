import type { Runtime } from '../config/runtime.ts';
import type { HostCapabilities } from '../core/capabilities.ts';
import type { ToolResult } from '../core/events.ts';
import { MAX_REPLACEMENT_CHARS } from '../core/limits.ts';
import type { ReduceRequest, Reduction } from '../core/reduction.ts';
import { judgeCommand } from '../rules/command-policy.ts';
import { reduceWithRules } from '../rules/reducer.ts';
import { maskSecrets } from '../rules/secrets.ts';
import { isDataFile } from './data-files.ts';
import { frameLine } from './frame.ts';

/** Removing noise must save this share of a result, frame included, to be worth the risk of a fetch-back. */
const MIN_DENOISE_SAVING = 0.25;
const FRAME_RESERVE_CHARS = 400;

export interface Shortened {
  /** What the model is shown: the frame and the kept lines. */
  shown: string;
  /** What must be stored first: the whole output, with its secrets masked. */
  stored: string;
  masked: number;
  reduction: Reduction;
}

function depthFor(result: ToolResult, { settings }: Runtime): ReduceRequest['depth'] {
  if (settings.mode === 'tidy') return 'tidy';
  const limit = result.tool === 'fetch' ? settings.defaultWebFetchChars : settings.maxInlineChars;
  const hostWouldCut = result.hostText !== undefined && result.hostText.length < result.text.length;
  return result.text.length > limit || hostWouldCut ? 'preview' : 'denoise';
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
  const depth = depthFor(result, runtime);
  const { text, count: masked } = maskSecrets(result.text, settings);
  const room = depth === 'tidy' ? hostRoom : Math.min(hostRoom, settings.maxInlineChars);
  const { tool, subject, exitCode } = result;
  const maxLines = lineCapFor(result, runtime);
  return { request: { text, tool, subject, exitCode, depth, maxLines, maxChars: room - FRAME_RESERVE_CHARS }, masked };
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
  const isOverLimit = request.depth === 'preview' || reduction.totalLines > (request.maxLines ?? reduction.totalLines);
  const worthwhile = result.text.length * (isOverLimit ? 1 : 1 - MIN_DENOISE_SAVING);
  return shown.length < Math.min(worthwhile, hostRoom) ? { shown, stored: request.text, masked, reduction } : undefined;
}
