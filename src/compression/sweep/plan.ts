import type { Settings } from '../../config/schema.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import { STUB_TOKENS } from '../../cost/costs.ts';
import { tokenScale } from '../../cost/token-scale.ts';
import type { ContextRows } from '../../hosts/claude-code/context-rows.ts';
import type { Message } from '../../sessions/message.ts';
import { chooseSweep, type SweepPlan } from '../policy/choose-sweep.ts';

/** The policy's choice in the model's own tokens, less the results that cannot be rebuilt without losing something. */
export function planSweep(messages: readonly Message[], rows: ContextRows, settings: Settings): SweepPlan {
  const scale = tokenScale(rows.model);
  const chosen = chooseSweep(messages, {
    keepRecent: settings['longSessions.keepRecent'],
    sweepEdits: settings['longSessions.sweepEdits'],
    countTokens: (text) => estimateTokens(text) * scale,
  });
  const items = chosen.items.filter(({ part, call }) => part === 'input' || rows.plainResults.has(call.id));
  return { items, freedTokens: items.reduce((sum, { tokens }) => sum + tokens - STUB_TOKENS, 0) };
}
