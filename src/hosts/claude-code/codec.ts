import { join } from 'node:path';
import * as z from 'zod/mini';
import { findProgram } from '../../config/find-program.ts';
import { spillwayHome } from '../../config/home.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Decision } from '../../core/decisions.ts';
import type { LifecycleEvent, Origin, PromptEvent, SessionStartEvent } from '../../core/events.ts';
import type { HostCall } from '../../core/host.ts';
import { faultNotice, signed } from '../../core/notices.ts';
import { despiteFaults } from '../../store/faults.ts';
import { isFirstInSession } from '../../store/once.ts';
import {
  commonFields,
  hookReply,
  optionalText,
  parsePayload,
  readOrigin,
  startSource,
} from '../kit/command-hooks/payload.ts';
import { noteSeen } from '../kit/last-seen.ts';
import { capabilities } from './capabilities.ts';
import { denyRulesChangedAt, hasCommandHooks, wrongKind } from './command-hooks.ts';
import { dropKeptOutputs, keepFailedOutputs } from './failed-output.ts';
import { projectRoot } from './finished-call.ts';
import { afterFailure, afterSuccess, beforeCall } from './tool-hooks.ts';
import { asPlainContext, isTyped } from './wording.ts';

/** The fields of a command hook's payload that we read. Others are accepted. */
const payloadSchema = z.object({
  ...commonFields(),
  error: optionalText(),
  trigger: optionalText(),
  custom_instructions: optionalText(),
  last_assistant_message: optionalText(),
});
type Payload = z.infer<typeof payloadSchema>;

/** The mod names its session in a variable, which a client that the agent starts would inherit. */
const hasMod = ({ session }: Origin, env: NodeJS.ProcessEnv): boolean => env.SPILLWAY_MOD === session;

function sessionEvent(
  payload: Payload,
  origin: Origin,
  env: NodeJS.ProcessEnv,
): PromptEvent | LifecycleEvent | undefined {
  const base = { origin, can: { ...capabilities(), asksForNotes: hasMod(origin, env) } };
  switch (payload.hook_event_name) {
    case 'UserPromptSubmit': {
      const text = payload.prompt ?? '';
      const rulesChangedAt = denyRulesChangedAt(env, projectRoot(origin, env));
      return isTyped(text) ? { kind: 'prompt', ...base, text, rulesChangedAt } : undefined;
    }
    case 'SessionStart':
      return { kind: 'session-start', ...base, source: startSource(payload) ?? 'resume' };
    case 'PreCompact': {
      const trigger = payload.trigger === 'auto' ? 'auto' : 'manual';
      return { kind: 'compact', ...base, trigger, instructions: payload.custom_instructions };
    }
    case 'Stop':
      return { kind: 'turn-end', ...base, lastMessage: payload.last_assistant_message ?? '' };
    case 'SessionEnd':
      return { kind: 'session-end', ...base };
    default:
      return undefined;
  }
}

/** Readies a session, and gives what to tell the user if the wrong kind of hooks is installed. */
function startSession({ origin, source }: SessionStartEvent, { home, env }: Runtime): string | undefined {
  keepFailedOutputs(origin.session, env);
  noteSeen(home, origin.host, hasMod(origin, env) ? 'mod' : 'no-mod');
  if (source === 'compact' || !env.CLAUDE_PLUGIN_ROOT) return undefined;
  const amiss = wrongKind(hasMod(origin, env), hasCommandHooks(env, projectRoot(origin, env)));
  // An install from a marketplace puts no command on the user's PATH.
  const cli = findProgram('spillway', env) ? 'spillway' : `node "${join(env.CLAUDE_PLUGIN_ROOT, 'dist', 'cli.cjs')}"`;
  return amiss && signed(`${amiss}, run: ${cli} install claude-code`);
}

function sessionCall(payload: Payload, origin: Origin, env: NodeJS.ProcessEnv): HostCall<Runtime> | undefined {
  const event = sessionEvent(payload, origin, env);
  if (!event) return undefined;
  const reply = (decision: Decision, runtime: Runtime): unknown => {
    const amiss = despiteFaults(runtime.home, `claude-code ${event.kind}`, () => {
      if (event.kind === 'turn-end' || event.kind === 'session-end') dropKeptOutputs(origin.session, env);
      return event.kind === 'session-start' && runtime.settings.enabled ? startSession(event, runtime) : undefined;
    });
    if (decision.kind !== 'context') return amiss && { systemMessage: amiss };
    const { text } = decision;
    const notice = [amiss, decision.notice].filter(Boolean).join('\n') || undefined;
    // The summariser is given this hook's output as it is, JSON or not.
    if (event.kind === 'compact') return text;
    const takesContext = text && (event.kind === 'prompt' || event.kind === 'session-start');
    return {
      ...(takesContext && hookReply(payload, { additionalContext: asPlainContext(text) })),
      systemMessage: notice,
    };
  };
  return { event, reply };
}

export function decode(input: unknown, env: NodeJS.ProcessEnv): HostCall<Runtime> | undefined {
  const payload = parsePayload(payloadSchema, input);
  const origin = { ...readOrigin('claude-code', payload), transcript: payload.transcript_path };
  if (hasMod(origin, env) && !['SessionStart', 'SessionEnd'].includes(payload.hook_event_name)) return undefined;
  const call = { payload, origin, env };
  switch (payload.hook_event_name) {
    case 'PreToolUse':
      return beforeCall(call);
    case 'PostToolUse':
      return afterSuccess(call);
    case 'PostToolUseFailure':
      return afterFailure(call, payload.error ?? '');
    default:
      return sessionCall(payload, origin, env);
  }
}

/** Tells the user of a fault when a session starts, or else once in it. Where the mod runs, that does the telling. */
export function faultReply(cause: string, input: unknown, env: NodeJS.ProcessEnv): object | undefined {
  const { session_id: session, hook_event_name: event, source } = Object(input);
  // The summariser would be given a PreCompact hook's output, and nobody sees that of a SessionEnd hook.
  if (typeof session !== 'string' || env.SPILLWAY_MOD === session || event === 'PreCompact' || event === 'SessionEnd')
    return;
  const home = spillwayHome(env);
  const isFirst = despiteFaults(home, 'claude-code notice', () => isFirstInSession(home, session, 'told', 'fault'));
  const isStart = event === 'SessionStart' && source !== 'compact';
  return isFirst || isStart ? { systemMessage: signed(faultNotice(cause)) } : undefined;
}
