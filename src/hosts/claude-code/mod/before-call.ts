import { challengeCall } from '../../../core/write-guard.ts';
import { session } from './bridge.ts';
import type { CallAnswer, Engine, Next, ToolCall } from './engine.ts';
import { isOwnRead, ruleOnWrapped } from './permissions.ts';
import { rewriteOf } from './rewrites.ts';

/** The calls that would have passed on a mask or a stub, and were refused. A repeat goes through. */
const challenged = new Set<string>();

/**
 * All that happens before a call, since each event that a mod hears delays every call. The user's own hooks go first,
 * and see the call as the model wrote it. The client's deny and ask rules outrank an `allow` from here.
 */
export async function onBeforeCall($: Engine, call: ToolCall, next: Next<ToolCall, CallAnswer>): Promise<CallAnswer> {
  const answer = await next(call);
  if (answer.deny !== undefined || session.absence) return answer;
  const { tool, tool_use_id: callId, ...typed } = call;
  const challenge = challengeCall(tool, typed);
  if (challenge && !challenged.has(challenge.key)) {
    challenged.add(challenge.key);
    return { deny: challenge.reason };
  }
  const question = { tool, input: answer.updatedInput ?? typed };
  const inside = await ruleOnWrapped($, question);
  const reason = inside?.reason ?? `The rule ${inside?.rule} covers the command inside.`;
  if (inside?.decision === 'deny') return { deny: reason };
  // This also has the store withhold what a rule denies, so it comes before any answer that lets the call run.
  const isOwn = await isOwnRead($, question);
  const { allow: isAllowed, ...undecided } = answer;
  if (inside) return { ...undecided, ask: reason };
  if (isAllowed || answer.ask !== undefined) return answer;
  if (isOwn) return { ...answer, allow: true };
  return answer.updatedInput ? answer : { ...answer, ...(await rewriteOf($, callId, question)) };
}
