import type { Settings } from '../../config/schema.ts';
import type { ContextRows } from '../../hosts/claude-code/context-rows.ts';
import type { Message } from '../../sessions/message.ts';
import { chooseSweep, type SweepPlan } from '../policy/sweep.ts';

/** The policy's choice, less the results that cannot be rebuilt without losing something. */
export function planSweep(messages: readonly Message[], rows: ContextRows, settings: Settings): SweepPlan {
  const pinned = messages.map((message) => ({
    ...message,
    results: message.results.map((result) => ({ ...result, isPinned: !rows.plainResults.has(result.callId) })),
  }));
  return chooseSweep(pinned, { settings, model: rows.model });
}
