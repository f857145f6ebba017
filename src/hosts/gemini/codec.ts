import type { Runtime } from '../../config/runtime.ts';
import type { HostCall } from '../../core/host.ts';
import { atSessionEnd, beforeCall, beforeShell } from '../kit/command-hooks/exchanges.ts';
import { readCall } from '../kit/command-hooks/payload.ts';
import { afterTool } from './after-tool.ts';
import { promptExchange, startExchange } from './session.ts';
import { namingStore, trayBeside } from './tray.ts';

export function decode(input: unknown, env: NodeJS.ProcessEnv): HostCall<Runtime> | undefined {
  const call = readCall('gemini', input, env, (path) => (path ? [path] : undefined));
  const { hook_event_name: name, tool_name: tool, transcript_path: transcript } = call.payload;
  const tray = trayBeside(transcript);
  switch (name) {
    case 'SessionStart':
      return startExchange(call, tray);
    case 'BeforeAgent':
      return promptExchange(call, tray);
    case 'BeforeTool': {
      const rewrite = tool === 'run_shell_command' ? beforeShell(call, (tool_input) => ({ tool_input })) : undefined;
      return beforeCall(tray ? namingStore(call, tray) : call, rewrite, (reason) => ({ decision: 'deny', reason }));
    }
    case 'AfterTool':
      return tray ? afterTool(call, tray) : undefined;
    case 'SessionEnd':
      return atSessionEnd(call);
    default:
      return undefined;
  }
}
