import { challengeCall } from '../../../core/write-guard.ts';
import type { ToolCall } from './engine.ts';

const challenged = new Set<string>();

/** Why this call should not run as it is: it would pass on a mask or a stub. A repeat goes through. */
export function objectionToWrite(call: ToolCall): string | undefined {
  const challenge = challengeCall(call.tool, call);
  if (!challenge || challenged.has(challenge.key)) return undefined;
  challenged.add(challenge.key);
  return challenge.reason;
}
