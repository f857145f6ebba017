import { mayBeStoreRead, mayReadStore } from '../../artifacts/store-names.ts';
import { spillwayHome } from '../../config/home.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { Decision } from '../../core/decisions.ts';
import type { HostCall } from '../../core/host.ts';
import { shortenedNotice } from '../../core/notices.ts';
import { artifactsFolder } from '../../store/layout.ts';
import { NEVER_SHORTENED_CHARS } from '../kit/command-hooks/exchanges.ts';
import { type Call as AnyCall, type CommonPayload, hookReply } from '../kit/command-hooks/payload.ts';
import { guardWrites } from '../kit/guard-store.ts';
import { capabilities } from './capabilities.ts';
import { afterToolEvent, handedSaveTask, projectRoot, unpackCall } from './finished-call.ts';
import { otherHooks } from './other-hooks.ts';
import { asPlainContext, callLabel } from './wording.ts';

// The command hooks around a call, for a client without mods.

type Call = AnyCall<CommonPayload>;

const FIRST_LINE_CHARS = 200;
const REASONS = {
  allow: 'It only reads Spillway’s store.',
  ask: 'It may read output that was stored before your deny rules changed.',
};

/** Command hooks run side by side and the last to finish wins, so we give way to any other. */
function hasRival({ payload, origin, env }: Call): boolean {
  return otherHooks(payload.hook_event_name, [payload.tool_name ?? ''], env, projectRoot(origin, env)).length > 0;
}

/** Approves a call that only reads what its session stored. The client's deny and ask rules still outrank this answer. */
function approveOwnRead({ payload, origin, env }: Call): HostCall<Runtime> {
  const question = { tool: payload.tool_name ?? '', input: payload.tool_input ?? {} };
  const run = async (runtime: Runtime): Promise<unknown> => {
    if (!mayBeStoreRead(question, artifactsFolder(runtime.home))) return undefined;
    const { decisionOnRead } = await import('./store-reads.ts');
    const permissionDecision = decisionOnRead(runtime, origin, question, projectRoot(origin, env));
    return (
      permissionDecision &&
      hookReply(payload, { permissionDecision, permissionDecisionReason: REASONS[permissionDecision] })
    );
  };
  return { task: 'own-read', origin, run };
}

/** The client judges the rewritten text, so only `execRewriteUnchecked` leads to a rewrite. */
function beforeShell(call: Call, command: string): HostCall<Runtime> {
  const { payload, origin } = call;
  const background = payload.tool_input?.run_in_background === true;
  return {
    event: { kind: 'before-tool', origin, can: capabilities(), callId: payload.tool_use_id, command, background },
    reply: (decision) =>
      decision.kind === 'rewrite' && !hasRival(call)
        ? hookReply(payload, { updatedInput: { ...payload.tool_input, command: decision.command } })
        : undefined,
  };
}

export function beforeCall(call: Call): HostCall<Runtime> | undefined {
  const { payload, origin, env } = call;
  const input = payload.tool_input ?? {};
  const { command } = input;
  const isOrdinaryShell =
    payload.tool_name === 'Bash' &&
    typeof command === 'string' &&
    !mayReadStore(command, artifactsFolder(spillwayHome(env)));
  return guardWrites(isOrdinaryShell ? beforeShell(call, command) : approveOwnRead(call), {
    origin: () => origin,
    tool: payload.tool_name,
    input,
    refuse: (reason) => hookReply(payload, { permissionDecision: 'deny', permissionDecisionReason: reason }),
  });
}

export function afterSuccess(call: Call): HostCall<Runtime> | undefined {
  const { payload, origin, env } = call;
  const unpacked = unpackCall(payload, origin, env);
  if (!unpacked) return undefined;
  const save = handedSaveTask(unpacked, origin, (updatedToolOutput) => hookReply(payload, { updatedToolOutput }));
  const { result, repack } = unpacked;
  // A subagent that has only shown that it can fetch pages or call a server may have no way to get the rest.
  const isStranded = origin.agent && (result.tool === 'mcp' || result.tool === 'fetch');
  if (save || isStranded || (result.text.length >= NEVER_SHORTENED_CHARS && hasRival(call))) return save;

  const isRead = result.tool === 'read';
  const reply = (decision: Decision, { settings }: Runtime): unknown => {
    if (decision.kind !== 'page' && decision.kind !== 'replace') return undefined;
    // The client numbers a replaced Read from its first line, which would give a preview false line numbers.
    const firstLine = result.text.slice(0, FIRST_LINE_CHARS).split('\n', 1).join('');
    const [shown, context] =
      decision.kind === 'page'
        ? [decision.text, decision.warning]
        : isRead
          ? [firstLine, decision.text]
          : [decision.text];
    const fields = { updatedToolOutput: repack(shown), additionalContext: context && asPlainContext(context) };
    const isTold = settings.showActivity && !origin.agent;
    const systemMessage = isTold ? shortenedNotice(callLabel(payload), decision.artifact, 'spillway show') : undefined;
    return { ...hookReply(payload, fields), systemMessage };
  };
  // A subagent may have no shell, unless it has just used one.
  const can = capabilities(origin.agent && result.tool !== 'shell' ? 'file' : 'shell');
  const maxResultChars = isRead ? can.maxContextChars : undefined;
  return { event: afterToolEvent(payload, unpacked, origin, { ...can, replace: true, maxResultChars }), reply };
}

/** A command hook cannot replace a failure, only add to it. */
export function afterFailure({ payload, origin, env }: Call, error: string): HostCall<Runtime> | undefined {
  const unpacked = unpackCall({ ...payload, error }, origin, env);
  return (
    unpacked && {
      event: afterToolEvent(payload, unpacked, origin, capabilities()),
      reply: (decision) =>
        decision.kind === 'context'
          ? hookReply(payload, { additionalContext: asPlainContext(decision.text) })
          : undefined,
    }
  );
}
