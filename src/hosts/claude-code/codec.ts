import { spillwayHome } from '../../config/home.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Decision } from '../../core/decisions.ts';
import type { LifecycleEvent, Origin, PromptEvent } from '../../core/events.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import type { Exchange } from '../../core/host.ts';
import { type Fault, faultNotice, signed } from '../../core/notices.ts';
import { despiteFaults } from '../../store/faults.ts';
import { isFirstInSession } from '../../store/once.ts';
import { readOrigin, startSource } from '../kit/command-hooks/payload.ts';
import { noteSeen } from '../kit/last-seen.ts';
import { parsePayload } from '../kit/payload.ts';
import { capabilities } from './capabilities.ts';
import { dropKeptOutputs, keepFailedOutputs } from './failed-output.ts';
import { forFirstReleaseMod } from './first-release.ts';
import { type Payload, payloadSchema } from './payloads.ts';
import { asPlainContext, contextReply } from './replies.ts';
import { afterFailure, afterSuccess, beforeCall } from './tool-exchanges.ts';

function sessionEvent(payload: Payload, origin: Origin): PromptEvent | LifecycleEvent | undefined {
  const base = { origin, can: { ...capabilities(payload.spillway_way), sweep: payload.spillway_mod } };
  switch (payload.hook_event_name) {
    case 'UserPromptSubmit': {
      const text = payload.prompt ?? '';
      return text.startsWith('<task-notification>') ? undefined : { kind: 'prompt', ...base, text };
    }
    case 'SessionStart':
      return { kind: 'session-start', ...base, source: startSource(payload) ?? 'resume' };
    case 'PreCompact': {
      const trigger = payload.trigger === 'auto' ? 'auto' : 'manual';
      return { kind: 'compact', ...base, trigger, instructions: payload.custom_instructions };
    }
    case 'PostCompact':
      return { kind: 'compacted', ...base, summary: payload.compact_summary ?? '' };
    case 'Stop':
      return { kind: 'turn-end', ...base, lastMessage: payload.last_assistant_message ?? '' };
    case 'SessionEnd':
      return { kind: 'session-end', ...base };
    default:
      return undefined;
  }
}

function sessionExchange(payload: Payload, origin: Origin, env: NodeJS.ProcessEnv): Exchange<Runtime> | undefined {
  const event = sessionEvent(payload, origin);
  if (!event) return undefined;
  const reply = (decision: Decision, { home, settings }: Runtime): unknown => {
    despiteFaults(home, `claude-code ${event.kind}`, () => {
      if (event.kind === 'session-start' && settings.enabled) {
        keepFailedOutputs(payload, env);
        noteSeen(home, origin.host, 'hooks');
      }
      if (event.kind === 'turn-end' || event.kind === 'session-end') dropKeptOutputs(payload, env);
    });
    if (decision.kind !== 'context') return undefined;
    if (payload.spillway_mod) return { context: asPlainContext(decision.text), notice: decision.notice };
    // The summariser is given this hook's output as it is, JSON or not.
    if (event.kind === 'compact') return decision.text;
    const takesContext = event.kind === 'prompt' || event.kind === 'session-start';
    return { ...(takesContext && contextReply(payload, decision.text)), systemMessage: decision.notice };
  };
  return { event, reply };
}

/** The mod hands over the same payloads as a command hook is given. */
export function decodePayload(input: unknown, env: NodeJS.ProcessEnv): Exchange<Runtime> | undefined {
  const payload = parsePayload(payloadSchema, input);
  const origin = { ...readOrigin('claude-code', payload), transcript: payload.transcript_path };
  const call = { payload, origin, can: capabilities(payload.spillway_way), env };
  switch (payload.hook_event_name) {
    case 'PreToolUse':
      return beforeCall(call);
    case 'PostToolUse':
      return afterSuccess(call);
    case 'PostToolUseFailure':
      return afterFailure(call);
    default:
      return sessionExchange(payload, origin, env);
  }
}

export function decode(input: unknown, env: NodeJS.ProcessEnv): Exchange<Runtime> | undefined {
  const exchange = decodePayload(input, env);
  if (!Object(input).spillway_mod) return exchange;
  return forFirstReleaseMod(readOrigin('claude-code', parsePayload(payloadSchema, input)), exchange);
}

/** Tells the user of a fault when a session starts, or else once in it. Where the mod runs, that does the telling. */
export function faultReply(fault: Fault, input: unknown, env: NodeJS.ProcessEnv): object | undefined {
  const { session_id: session, hook_event_name: event, source } = Object(input);
  // The summariser would be given a PreCompact hook's output, and nobody sees that of a SessionEnd hook.
  if (env.SPILLWAY_MOD || typeof session !== 'string' || event === 'PreCompact' || event === 'SessionEnd') return;
  const home = spillwayHome(env);
  const key = `fault-${fault.isOff ? fingerprint(fault.cause) : 'any'}`;
  const isFirst = despiteFaults(home, 'claude-code notice', () => isFirstInSession(home, session, 'told', key));
  const isStart = event === 'SessionStart' && source !== 'compact';
  return isFirst || isStart ? { systemMessage: signed(faultNotice(fault)) } : undefined;
}
