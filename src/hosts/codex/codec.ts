import type { Runtime } from '../../config/runtime.ts';
import type { HostCall } from '../../core/host.ts';
import { atPrompt, atSessionEnd, atSessionStart, beforeShell, beforeWrite } from '../kit/command-hooks/exchanges.ts';
import { hookReply, readCall } from '../kit/command-hooks/payload.ts';
import { afterShell } from './after-shell.ts';

/** Codex ignores new input that comes without `allow`, and still applies its own rules and approvals to it. */
const rewriteFields = (updatedInput: unknown) => ({ permissionDecision: 'allow', updatedInput });

export function decode(input: unknown, env: NodeJS.ProcessEnv): HostCall<Runtime> | undefined {
  const call = readCall('codex', input, env);
  const { hook_event_name: name, tool_name: tool, prompt } = call.payload;
  switch (name) {
    case 'SessionStart':
      return atSessionStart(call);
    case 'UserPromptSubmit':
      return atPrompt(call, prompt ?? '');
    case 'PreToolUse':
      return beforeWrite(call, tool === 'Bash' ? beforeShell(call, rewriteFields) : undefined, (reason) =>
        hookReply(call.payload, { permissionDecision: 'deny', permissionDecisionReason: reason }),
      );
    case 'PostToolUse':
      return tool === 'Bash' ? afterShell(call) : undefined;
    case 'SessionEnd':
      return atSessionEnd(call);
    default:
      return undefined;
  }
}
