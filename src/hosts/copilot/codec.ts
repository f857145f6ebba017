import type { Runtime } from '../../config/runtime.ts';
import type { Decision } from '../../core/decisions.ts';
import type { HostCall } from '../../core/host.ts';
import { despiteFaults } from '../../store/faults.ts';
import { removeOrphans } from '../kit/artifact-copies.ts';
import { atSessionEnd, CAN } from '../kit/command-hooks/exchanges.ts';
import { guardCall } from '../kit/guard-store.ts';
import { noteSeen } from '../kit/last-seen.ts';
import { afterTool } from './after-tool.ts';
import { allCopiesFolders, copiesFolder } from './copies.ts';
import { type Call, readCall } from './payload.ts';

function contextReply(decision: Decision): object | undefined {
  return decision.kind === 'context' && decision.text ? { additionalContext: decision.text } : undefined;
}

function atSessionStart({ payload, origin, env }: Call): HostCall<Runtime> {
  const reply = (decision: Decision, { home }: Runtime): unknown => {
    despiteFaults(home, 'copilot session-start', () => {
      noteSeen(home, origin.host, 'hooks');
      for (const folder of allCopiesFolders(env)) removeOrphans(folder, home);
    });
    return contextReply(decision);
  };
  const source = payload.source === 'resume' ? 'resume' : 'startup';
  return { event: { kind: 'session-start', origin, can: { ...CAN, dropsStartContext: true }, source }, reply };
}

function atPrompt({ origin, env }: Call, text: string): HostCall<Runtime> {
  const can = { ...CAN, copiesFolder: copiesFolder(env, origin.session) };
  return { event: { kind: 'prompt', origin, can, text }, reply: contextReply };
}

/** The client judges permissions on a rewritten command, so before a tool we do nothing but this. */
function beforeCall({ args, origin, payload, env }: Call): HostCall<Runtime> | undefined {
  const refuse = (reason: string) => ({ permissionDecision: 'deny', permissionDecisionReason: reason });
  return guardCall(undefined, { origin: () => origin, tool: payload.toolName, input: args, refuse }, env);
}

export function decode(input: unknown, env: NodeJS.ProcessEnv): HostCall<Runtime> | undefined {
  // The form for editors that share the client's hooks folder. We do not know their tools or replies.
  if (Object(input).hook_event_name) return undefined;
  const call = readCall(input, env);
  const { toolResult, toolName, prompt, source, reason } = call.payload;
  if (toolResult) return afterTool(call);
  if (toolName) return beforeCall(call);
  // A subagent's prompt is the agent's words and not the user's, and its start and end are not the session's.
  if (call.origin.agent) return undefined;
  if (prompt !== undefined) return atPrompt(call, prompt);
  if (source) return atSessionStart(call);
  return reason ? atSessionEnd(call) : undefined;
}
