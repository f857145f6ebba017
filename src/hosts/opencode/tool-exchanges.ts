import { readArtifact } from '../../artifacts/artifact-file.ts';
import { spillwayHome } from '../../config/home.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { HostCall } from '../../core/host.ts';
import { artifactPath } from '../../store/layout.ts';
import { type EventBase, rewriteInPlace, withoutWrapping } from '../kit/in-process.ts';
import type { ToolArgs, ToolCall, ToolOutput } from './api.ts';
import { idOfCopy, PATH_ARGUMENTS, readableCopy, withWholeLines } from './fetch-back.ts';
import { firstPage, unpack } from './tool-results.ts';

/** The model sees a copy's path in a result, and may name that. The call is then judged and served as one for the artifact. */
export function pointAtArtifact({ tool }: ToolCall, args: ToolArgs, home: string): void {
  const key = PATH_ARGUMENTS[tool] ?? '';
  const id = idOfCopy(String(args[key]));
  if (id) args[key] = artifactPath(home, id);
}

export function beforeCall(base: EventBase, call: ToolCall, args: ToolArgs): HostCall<Runtime> | undefined {
  if (call.tool === 'bash') return rewriteInPlace(base, call.callID, args);
  const key = PATH_ARGUMENTS[call.tool];
  const path = key && args[key];
  if (!key || typeof path !== 'string' || !path.endsWith('.json')) return undefined;
  return {
    task: 'readable-copy',
    origin: base.origin,
    run(runtime) {
      args[key] = readableCopy(path, runtime) ?? path;
    },
  };
}

function afterFetchBack(
  base: EventBase,
  call: ToolCall,
  output: ToolOutput,
  id: string,
  home: string,
): HostCall<Runtime> {
  const artifact = output.output.includes('(line truncated') ? readArtifact(home, id) : undefined;
  const text = artifact ? withWholeLines(output.output, artifact) : output.output;
  const result = { tool: 'read', toolName: call.tool, subject: artifactPath(home, id), text } as const;
  return {
    event: { kind: 'after-tool', ...base, callId: call.callID, result },
    reply() {
      output.output = text;
    },
  };
}

export function afterCall(
  base: EventBase,
  call: ToolCall & { args: ToolArgs },
  output: ToolOutput,
  env: NodeJS.ProcessEnv,
): HostCall<Runtime> | undefined {
  const copied = idOfCopy(String(call.args[PATH_ARGUMENTS[call.tool] ?? '']));
  if (copied) return afterFetchBack(base, call, output, copied, spillwayHome(env));
  const unpacked = unpack(call.tool, call.args, output);
  if (!unpacked) return undefined;
  return {
    event: { kind: 'after-tool', ...base, callId: call.callID, result: withoutWrapping(unpacked) },
    reply(decision) {
      if (decision.kind === 'replace') output.output = unpacked.wrap(decision.text);
      if (decision.kind === 'page') output.output = firstPage(output.output, decision.lines, decision.warning);
    },
  };
}
