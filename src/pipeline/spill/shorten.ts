import type { Runtime } from '../../config/runtime.ts';
import type { HostCapabilities, ToolResult } from '../../core/events.ts';
import { MAX_REPLACEMENT_CHARS } from '../../core/limits.ts';
import type { ReduceRequest, Reduction } from '../../core/reduction.ts';
import { isLeftAlone } from '../../rules/left-alone.ts';
import { reduceWithRules } from '../../rules/reducer.ts';
import { type MaskedText, maskSecrets } from '../../rules/secrets.ts';
import { isDataFile } from './data-files.ts';
import { frameLine } from './frame.ts';
import { limitsFor } from './size-limits.ts';

export interface Shortened {
  /** What the model is shown: the frame and the kept lines. */
  shown: string;
  /** What must be stored first: the whole output, with its secrets masked. */
  stored: MaskedText;
  reduction: Reduction;
}

/** What the reducer is asked to do with a result, its secrets masked. Gives undefined for one that always passes. */
export function requestFor(
  result: ToolResult,
  hostRoom: number,
  runtime: Runtime,
): { request: ReduceRequest; stored: MaskedText; leastSavingChars: number } | undefined {
  const { settings } = runtime;
  if (result.text.length < settings.minReduceChars) return undefined;
  if (result.tool === 'read' && (result.ranged || !isDataFile(result.subject, result.text))) return undefined;
  const { tool, toolName, subject, exitCode } = result;
  if (isLeftAlone(toolName, tool === 'shell' ? subject : undefined, settings)) return undefined;
  const limits = limitsFor(result, hostRoom, settings);
  if (!limits) return undefined;
  const stored = maskSecrets((tool === 'mcp' && loneStringIn(result.text)) || result.text, runtime);
  const { leastSavingChars, ...sizes } = limits;
  const isPartial = result.partial !== undefined;
  return { request: { text: stored.text, tool, subject, exitCode, isPartial, ...sizes }, stored, leastSavingChars };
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
  const { stored, leastSavingChars } = asked;
  const shown = `${frameLine({ id, masked: stored.count, ...reduction }, result, can, runtime.home)}\n${reduction.body}`;
  const worthwhile = result.text.length - leastSavingChars;
  return shown.length < Math.min(worthwhile, hostRoom) ? { shown, stored, reduction } : undefined;
}

/** How much of a result one string must be, to stand for it. */
const LONE_SHARE = 0.9;

/**
 * An MCP server's structured result is one line of JSON, even when all that it holds is a file's text. Gives that text,
 * so that it has lines to show and fetch, and then any other fields.
 */
function loneStringIn(json: string): string | undefined {
  if (!json.startsWith('{')) return undefined;
  try {
    let lone: string | undefined;
    const rest = JSON.stringify(JSON.parse(json), (_key, value: unknown) => {
      if (typeof value !== 'string' || JSON.stringify(value).length < json.length * LONE_SHARE) return value;
      lone = value;
      return '(the text above)';
    });
    if (lone === undefined) return undefined;
    // What is left is cut from the original where it can be, as parsing rounds long numbers.
    const written = json.replace(JSON.stringify(lone), '"(the text above)"');
    return /^\{"\w+":"[^"]*"\}$/.test(rest) ? lone : `${lone}\n${written === json ? rest : written}`;
  } catch {
    return undefined;
  }
}
