import { mayReadStore, namesArtifactFile } from '../../artifacts/store-names.ts';
import { spillwayHome } from '../../config/home.ts';
import { projectAt } from '../../config/project.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { HostCapabilities } from '../../core/capabilities.ts';
import type { Decision } from '../../core/decisions.ts';
import type { AfterToolEvent, Origin, ToolResult } from '../../core/events.ts';
import { HANDED_SAVE_START } from '../../core/handed-save.ts';
import type { Exchange } from '../../core/host.ts';
import { shortenedNotice } from '../../core/notices.ts';
import { artifactsFolder } from '../../store/layout.ts';
import { hookReply } from '../kit/command-hooks/payload.ts';
import { guardWrites } from '../kit/guard-writes.ts';
import { callLabel } from './call-label.ts';
import { takeFailedOutput, wasCutByHost } from './failed-output.ts';
import type { HookAnswer } from './mod/protocol.ts';
import { matchesTool, otherHooks, shellOutputLimit } from './other-hooks.ts';
import type { Payload } from './payloads.ts';
import { contextReply } from './replies.ts';
import { isShellTool, type Unpacked, unpack } from './tool-results.ts';

interface Call {
  payload: Payload;
  origin: Origin;
  can: HostCapabilities;
  env: NodeJS.ProcessEnv;
}

const FIRST_LINE_CHARS = 200;
const EDITING_TOOLS = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'];

const projectRoot = ({ payload, env }: Call): string => env.CLAUDE_PROJECT_DIR || projectAt(payload.cwd).root;

/** Command hooks run side by side and the last to finish wins, so without the mod we give way to any other. */
function hasRival(call: Call): boolean {
  const { payload, env } = call;
  if (payload.spillway_mod) return false;
  return otherHooks(payload.hook_event_name, env, projectRoot(call)).some((hook) =>
    matchesTool(hook, payload.tool_name ?? ''),
  );
}

/** Approves a call that only reads our store. The client's deny and ask rules still outrank this answer. */
function approveOwnRead({ payload, origin }: Call): Exchange<Runtime> {
  const { command, file_path, path } = payload.tool_input ?? {};
  const isOwnRead = async (home: string): Promise<boolean> => {
    if (payload.tool_name === 'Read' || payload.tool_name === 'Grep')
      return namesArtifactFile(file_path ?? path, artifactsFolder(home));
    if (payload.tool_name !== 'Bash' || typeof command !== 'string') return false;
    const { withoutOwnCalls } = await import('../../artifacts/own-read.ts');
    return withoutOwnCalls(command) === 'echo';
  };
  const approval = { permissionDecision: 'allow', permissionDecisionReason: 'It only reads Spillway’s store.' };
  return {
    event: { kind: 'idle', origin },
    reply: async (_decision, { home, settings }) =>
      settings.enabled && !payload.spillway_mod && (await isOwnRead(home)) ? hookReply(payload, approval) : undefined,
  };
}

function beforeUnchallenged(call: Call): Exchange<Runtime> {
  const { payload, origin, env } = call;
  const input = payload.tool_input ?? {};
  const { command } = input;
  const isShell = payload.tool_name === 'Bash' && typeof command === 'string';
  if (!isShell || mayReadStore(command, artifactsFolder(spillwayHome(env)))) return approveOwnRead(call);
  // Without the mod the client judges the rewritten text, and tells the user's other hooks of it.
  const rewriting = payload.spillway_mod ? ({ rewrite: 'any', usersShell: true } as const) : undefined;
  const background = input.run_in_background === true;
  return {
    event: {
      kind: 'before-tool',
      origin,
      can: { ...call.can, ...rewriting },
      callId: payload.tool_use_id,
      command,
      background,
    },
    reply(decision) {
      const rewritten = decision.kind === 'rewrite' ? decision.command : undefined;
      if (payload.spillway_mod) return { command: rewritten } satisfies HookAnswer;
      if (!rewritten || hasRival(call)) return undefined;
      return hookReply(payload, { updatedInput: { ...input, command: rewritten } });
    },
  };
}

export function beforeCall(call: Call): Exchange<Runtime> | undefined {
  const { payload, origin } = call;
  const isEdit = EDITING_TOOLS.includes(payload.tool_name ?? '');
  const exchange = beforeUnchallenged(call);
  // The mod challenges writes itself.
  if (payload.spillway_mod || !(isEdit || isShellTool(payload.tool_name))) return exchange;
  return guardWrites(exchange, {
    origin: () => origin,
    input: payload.tool_input ?? {},
    refuse: (reason) => hookReply(payload, { permissionDecision: 'deny', permissionDecisionReason: reason }),
  });
}

function afterToolEvent(
  { payload, origin, can }: Call,
  result: Omit<ToolResult, 'toolName'>,
  replace: boolean,
): AfterToolEvent {
  // A subagent may have no shell, unless it has just used one.
  const cliCommand = origin.agent && !payload.spillway_way && result.tool !== 'shell' ? undefined : can.cliCommand;
  return {
    kind: 'after-tool',
    origin,
    can: { ...can, replace, cliCommand },
    callId: payload.tool_use_id,
    result: { ...result, toolName: payload.tool_name ?? '' },
  };
}

function handsOverSave({ subject, text }: Unpacked['result']): boolean {
  return /\b(?:memory|checkpoint)\s+save\b/.test(subject) && text.includes(HANDED_SAVE_START);
}

function afterHandedSave({ payload, origin, env }: Call, { result, repack }: Unpacked): Exchange<Runtime> {
  return {
    event: { kind: 'idle', origin },
    async reply(_decision, { settings }) {
      if (!settings.enabled) return undefined;
      const { finishSaves } = await import('./sandboxed-saves.ts');
      const saveEnv = { ...env, SPILLWAY_MOD: payload.spillway_mod ? '1' : '' };
      const text = finishSaves(result, origin, saveEnv, settings.hookDeadlineMs);
      if (text === undefined) return undefined;
      const output = repack(text);
      return payload.spillway_mod
        ? ({ output } satisfies HookAnswer)
        : hookReply(payload, { updatedToolOutput: output });
    },
  };
}

export function afterSuccess(call: Call): Exchange<Runtime> | undefined {
  const { payload, origin } = call;
  const shellLimit = (): number => shellOutputLimit(call.env, projectRoot(call));
  const unpacked = unpack(payload.tool_name ?? '', payload.tool_input ?? {}, payload.tool_response, shellLimit);
  if (unpacked?.result.tool === 'shell' && handsOverSave(unpacked.result)) return afterHandedSave(call, unpacked);
  if (!unpacked || hasRival(call)) return undefined;
  const { result, repack } = unpacked;
  // A subagent that has only shown that it can fetch pages or call a server may have no way to get the rest.
  if (origin.agent && !payload.spillway_way && (result.tool === 'mcp' || result.tool === 'fetch')) return undefined;

  const reply = (decision: Decision, { settings }: Runtime): unknown => {
    const artifact = 'artifact' in decision ? decision.artifact : undefined;
    const answer = (output?: unknown, context?: string): unknown => {
      if (payload.spillway_mod) return { output, context, artifact } satisfies HookAnswer;
      const isTold = artifact && settings.showActivity && !origin.agent;
      const note = isTold && { systemMessage: shortenedNotice(callLabel(payload), artifact, 'spillway show') };
      if (context) return { ...contextReply(payload, context, { updatedToolOutput: output }), ...note };
      return output === undefined ? undefined : { ...hookReply(payload, { updatedToolOutput: output }), ...note };
    };
    if (decision.kind === 'page') return answer(repack(decision.text), decision.warning);
    if (decision.kind !== 'replace') return answer();
    if (result.tool !== 'read') return answer(repack(decision.text));
    // The client numbers a replaced Read from its first line, which would give a preview false line numbers.
    if (payload.spillway_mod) return { text: decision.text, artifact } satisfies HookAnswer;
    return answer(repack(result.text.slice(0, FIRST_LINE_CHARS).split('\n', 1).join('')), decision.text);
  };
  const event = afterToolEvent(call, result, true);
  const goesInContext = result.tool === 'read' && !payload.spillway_mod;
  return {
    event: goesInContext ? { ...event, can: { ...event.can, maxResultChars: call.can.maxContextChars } } : event,
    reply,
  };
}

/** A command hook cannot replace a failure, only add to it. The mod can, when the client records the result. */
export function afterFailure(call: Call): Exchange<Runtime> | undefined {
  const { payload, env } = call;
  const error = payload.error ?? '';
  const [statusLine, status] = /^Exit code (\d+)\n/.exec(error) ?? [];
  const command = payload.tool_input?.command;
  if (!isShellTool(payload.tool_name) || typeof command !== 'string' || statusLine === undefined) return undefined;
  const hostText = error.slice(statusLine.length);
  const whole = takeFailedOutput(payload, env, Number(status), hostText);
  const partial = whole ? whole.partial : wasCutByHost(hostText) ? 'the host cut this output' : undefined;
  const result = {
    tool: 'shell',
    subject: command,
    text: whole?.text ?? hostText,
    hostText,
    exitCode: Number(status),
    partial,
  } as const;
  return {
    event: afterToolEvent(call, result, payload.spillway_mod === true),
    reply(decision) {
      if (!payload.spillway_mod) return decision.kind === 'context' ? contextReply(payload, decision.text) : undefined;
      if (decision.kind !== 'replace') return {};
      return { text: statusLine + decision.text, artifact: decision.artifact } satisfies HookAnswer;
    },
  };
}
