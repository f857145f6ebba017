import { noteParent } from '../../artifacts/lineage.ts';
import { spillwayHome } from '../../config/home.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { HostCall } from '../../core/host.ts';
import { atPrompt, atSessionEnd, atSessionStart, beforeCall, beforeShell } from '../kit/command-hooks/exchanges.ts';
import { hookReply, readCall } from '../kit/command-hooks/payload.ts';
import { afterShell } from './after-shell.ts';
import { deniedByRules } from './forbidden.ts';
import { forkedFrom, placesOfRecord } from './session-record.ts';

/** Codex ignores new input that comes without `allow`, and still applies its own rules and approvals to it. */
const rewriteFields = (updatedInput: unknown) => ({ permissionDecision: 'allow', updatedInput });

export function decode(input: unknown, env: NodeJS.ProcessEnv): HostCall<Runtime> | undefined {
  const call = readCall('codex', input, env, (path) => placesOfRecord(path, env));
  const { hook_event_name: name, tool_name: tool, prompt } = call.payload;
  switch (name) {
    case 'SessionStart':
      return atSessionStart(call);
    case 'UserPromptSubmit': {
      const parent = forkedFrom(call.payload.transcript_path);
      if (parent) noteParent(spillwayHome(env), call.origin.session, parent);
      return atPrompt(call, prompt ?? '', deniedByRules(env, call.origin.cwd));
    }
    case 'PreToolUse':
      return beforeCall(call, tool === 'Bash' ? beforeShell(call, rewriteFields) : undefined, (reason) =>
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
