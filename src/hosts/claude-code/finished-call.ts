import { projectAt } from '../../config/project.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { AfterToolEvent, HostCapabilities, Origin } from '../../core/events.ts';
import { HANDED_SAVE_START } from '../../core/handed-save.ts';
import type { Task } from '../../core/host.ts';
import { takeFailedOutput, wasCutByHost } from './failed-output.ts';
import type { FinishedCall } from './mod/protocol.ts';
import { shellOutputLimit } from './other-hooks.ts';
import { isShellTool, type Unpacked, unpack } from './tool-results.ts';

// What the mod and the command hooks both do with a call that has ended.

export const projectRoot = ({ cwd }: Origin, env: NodeJS.ProcessEnv): string =>
  env.CLAUDE_PROJECT_DIR || projectAt(cwd).root;

function unpackFailure(call: FinishedCall, { session }: Origin, env: NodeJS.ProcessEnv): Unpacked | undefined {
  const { tool_name: tool, tool_input: { command: subject } = {}, error = '' } = call;
  const [statusLine, status] = /^Exit code (\d+)\n/.exec(error) ?? [];
  if (!isShellTool(tool) || typeof subject !== 'string' || statusLine === undefined) return undefined;
  const [hostText, exitCode] = [error.slice(statusLine.length), Number(status)];
  const whole = takeFailedOutput(session, env, exitCode, hostText);
  const partial = whole ? whole.partial : wasCutByHost(hostText) ? 'the host cut this output' : undefined;
  return {
    result: { tool: 'shell', subject, text: whole?.text ?? hostText, hostText, exitCode, partial },
    repack: (text) => statusLine + text,
  };
}

/** Gives undefined for a result that we leave alone. */
export function unpackCall(call: FinishedCall, origin: Origin, env: NodeJS.ProcessEnv): Unpacked | undefined {
  if (call.error !== undefined) return unpackFailure(call, origin, env);
  const shellLimit = (): number => shellOutputLimit(env, projectRoot(origin, env));
  return unpack(call.tool_name ?? '', call.tool_input ?? {}, call.tool_response, shellLimit, origin.transcript);
}

export function afterToolEvent(
  { tool_name: toolName = '', tool_use_id: callId }: FinishedCall,
  { result }: Unpacked,
  origin: Origin,
  can: HostCapabilities,
): AfterToolEvent {
  return { kind: 'after-tool', origin, can, callId, result: { ...result, toolName } };
}

/** For a command that could not save from inside the sandbox, the task that does. `reply` gets the tool's new output. */
export function handedSaveTask(
  { result, repack }: Unpacked,
  origin: Origin,
  reply: (output: unknown) => unknown,
): Task<Runtime> | undefined {
  const isSave = result.tool === 'shell' && !result.exitCode && /\b(?:memory|checkpoint)\s+save\b/.test(result.subject);
  if (!isSave || !result.text.includes(HANDED_SAVE_START)) return undefined;
  const run = async ({ settings, env }: Runtime): Promise<unknown> => {
    if (!settings.enabled) return undefined;
    const { finishSaves } = await import('./sandboxed-saves.ts');
    const text = finishSaves(result, origin, env, settings.hookDeadlineMs);
    return text === undefined ? undefined : reply(repack(text));
  };
  return { task: 'handed-save', origin, run };
}
