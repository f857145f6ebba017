import type { Runtime } from '../../../config/runtime.ts';
import type { Decision } from '../../../core/decisions.ts';
import type { Denies, HostCapabilities } from '../../../core/events.ts';
import type { EventCall, HostCall } from '../../../core/host.ts';
import { MAX_CONTEXT_CHARS } from '../../../core/limits.ts';
import { despiteFaults } from '../../../store/faults.ts';
import { guardCall } from '../guard-store.ts';
import { noteSeen } from '../last-seen.ts';
import { type Call, hookReply, inputText, startSource } from './payload.ts';

/**
 * These hosts judge the rewritten command, and each part of a pipeline by itself, so even `| head` changes the decision.
 * None puts our command on the agent's PATH, so lines are fetched back by reading a file.
 */
export const CAN: HostCapabilities = { rewrite: 'none', replace: false, maxContextChars: MAX_CONTEXT_CHARS };
/** The least that `minReduceChars` can be. For a shorter result none of the host's files is opened. */
export const NEVER_SHORTENED_CHARS = 200;

function contextReply({ payload }: Call, decision: Decision): object | undefined {
  if (decision.kind !== 'context') return undefined;
  const { text: additionalContext, notice: systemMessage } = decision;
  return { ...(additionalContext && hookReply(payload, { additionalContext })), systemMessage };
}

export function atSessionStart(call: Call): EventCall<Runtime> {
  const { payload, origin } = call;
  const source = startSource(payload) ?? 'startup';
  const reply = (decision: Decision, { home }: Runtime): unknown => {
    despiteFaults(home, `${origin.host} session-start`, () => noteSeen(home, origin.host, 'hooks'));
    return contextReply(call, decision);
  };
  return { event: { kind: 'session-start', origin, can: CAN, source }, reply };
}

export function atPrompt(call: Call, text: string, denies?: Denies): EventCall<Runtime> {
  return {
    event: { kind: 'prompt', origin: call.origin, can: CAN, text, denies },
    reply: (decision) => contextReply(call, decision),
  };
}

export function atSessionEnd({ origin }: Pick<Call, 'origin'>): EventCall<Runtime> {
  return { event: { kind: 'session-end', origin, can: CAN }, reply: () => undefined };
}

/** Only `execRewriteUnchecked` leads to a rewrite. `fieldsFor` puts the new input in the host's words. */
export function beforeShell(
  { payload, origin }: Call,
  fieldsFor: (input: Record<string, unknown>) => Record<string, unknown>,
): HostCall<Runtime> {
  const command = inputText(payload, 'command');
  const background = payload.tool_input?.is_background === true;
  return {
    event: { kind: 'before-tool', origin, can: CAN, command, background },
    reply: (decision) =>
      decision.kind === 'rewrite'
        ? hookReply(payload, fieldsFor({ ...payload.tool_input, command: decision.command }))
        : undefined,
  };
}

/** Adds the guards before a call. `refuse` puts a refusal in the host's words. */
export function beforeCall(
  { payload, origin, env }: Call,
  otherwise: HostCall<Runtime> | undefined,
  refuse: (reason: string) => unknown,
): HostCall<Runtime> | undefined {
  const { tool_name: tool, tool_input: input = {} } = payload;
  return guardCall(otherwise, { origin: () => origin, tool, input, refuse }, env);
}
