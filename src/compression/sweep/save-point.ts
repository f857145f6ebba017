import type { Settings } from '../../config/schema.ts';
import type { Message } from '../../sessions/message.ts';
import { STATE_FILE } from '../checkpoint/workspace.ts';
import { changedFile, textField, toolUsesOf } from '../tool-uses.ts';

const POINT_SHARE = 0.6;
const BAND_TOP_SHARE = 0.9;
const USUAL_THRESHOLD_SHARE = 0.85;
const MILESTONE =
  /\bgit (?:-C \S+ )?(?:commit|merge|push|tag)\b(?![-\w]| +(?:-l|--list)\b)|\bgh pr merge\b|(?:^|[ /:])deploy(?:\.sh)?(?: |$)/;

/** The sizes at which the host compacts by itself and at which the context is full, where they are known. */
export interface HostLimits {
  threshold?: number;
  window?: number;
}

/** Whether the work since the user last spoke reached a point worth stopping at. */
function reachedMilestone(messages: readonly Message[]): boolean {
  return toolUsesOf(messages.slice(messages.findLastIndex(({ typed }) => typed) + 1)).some(
    (use) =>
      !use.result.isError &&
      (MILESTONE.test(textField(use.input, 'command')) || STATE_FILE.test(changedFile(use) ?? '')),
  );
}

export function hasBand({ suggestFrom, suggestTo }: Settings): boolean {
  return suggestFrom > 0 && suggestTo > 0;
}

/** The context sizes between which a save is offered. They are the same unless the user has set a band. */
export function saveBand(
  settings: Settings,
  { threshold, window = Number.POSITIVE_INFINITY }: HostLimits,
): [number, number] {
  const { suggestFrom, suggestTo } = settings;
  if (suggestFrom < 0) return [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
  if (hasBand(settings)) {
    const top = Math.min(suggestTo, BAND_TOP_SHARE * (threshold ?? USUAL_THRESHOLD_SHARE * window));
    return [Math.min(suggestFrom, top), top];
  }
  const point = Math.min(POINT_SHARE * (threshold ?? window), suggestFrom || suggestTo || Number.POSITIVE_INFINITY);
  return [point, point];
}

export function isSavePoint(
  contextTokens: number,
  [from, to]: [number, number],
  messages: readonly Message[],
): boolean {
  return contextTokens >= to || (contextTokens >= from && reachedMilestone(messages));
}
