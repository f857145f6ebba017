import type { Runtime } from '../../config/runtime.ts';
import type { HostCall } from '../../core/host.ts';
import { guardCall } from '../kit/guard-store.ts';
import type { RunContext, ToolCall } from './api.ts';
import { callKey, type Host, originOf, processMemory } from './host.ts';
import { obstacleToFetchBack, obstacleToRewrite } from './policy.ts';

/** The ids of calls made by `tool_call` or by a script, whose output may be read by a program. */
const NESTED_CALL = 'tool_search_code:';

/** OpenClaw runs commands in `SHELL`, or else in `sh`, which cannot give the cap a command's own status. */
export function shellTakesCap(env: NodeJS.ProcessEnv): boolean {
  return /\/(?:ba|z)sh$/.test(env.SHELL ?? '');
}

function beforeExec(host: Host, call: ToolCall, context: RunContext): HostCall<Runtime> | undefined {
  const { api, modules, env } = host;
  const { toolName, toolKind, toolCallId: callId, params } = call;
  const { command, pty, background } = params;
  const { runs, rewritten } = processMemory();
  if (toolName !== 'exec' || toolKind || typeof command !== 'string' || callId?.startsWith(NESTED_CALL))
    return undefined;
  // Another runtime, such as Codex, refuses a call whose arguments were changed. On Windows the shell is PowerShell.
  if (!runs.has(context.runId ?? '') || process.platform === 'win32' || pty) return undefined;
  const isFree = modules && !obstacleToRewrite(api, modules, context, params) && !obstacleToFetchBack(api, context);
  const usersShell = shellTakesCap(env);
  const can = { rewrite: isFree ? 'any' : 'none', usersShell, replace: false, maxContextChars: 0 } as const;
  const origin = originOf(host, context);
  return {
    event: { kind: 'before-tool', origin, can, callId, command, background: background === true },
    reply(decision) {
      if (decision.kind !== 'rewrite' || (decision.via === 'cap' && !usersShell)) return undefined;
      rewritten.set(callKey(context.runId, callId), command);
      return { params: { ...params, command: decision.command } };
    },
  };
}

export function beforeCall(host: Host, call: ToolCall, context: RunContext): HostCall<Runtime> | undefined {
  const refuse = (blockReason: string): object => ({ block: true, blockReason });
  const guarded = { origin: () => originOf(host, context), tool: call.toolName, input: call.params, refuse };
  return guardCall(beforeExec(host, call, context), guarded, host.env);
}

/** Tells our CLI whose store it may read. Where commands are judged, a variable could change the decision. */
export function sessionVariable(host: Host, context: RunContext): HostCall<Runtime> {
  const { api, modules } = host;
  const origin = originOf(host, context);
  const isFree = modules && !obstacleToRewrite(api, modules, context);
  return { task: 'exec-env', origin, run: () => (isFree ? { SPILLWAY_SESSION: origin.session } : undefined) };
}
