import { TERMINAL_SESSION } from '../artifacts/index-log.ts';
import { pruneIfDue } from '../artifacts/prune.ts';
import { isDisabled } from '../config/home.ts';
import type { Runtime } from '../config/runtime.ts';
import type { HostCapabilities, ToolResult } from '../core/events.ts';
import { MAX_CONTEXT_CHARS } from '../core/limits.ts';
import { dayOf } from '../core/time.ts';
import { messageOf } from '../core/user-error.ts';
import { type Spilled, spill } from '../pipeline/spill/spill.ts';
import { despiteFaults, recordFault } from '../store/faults.ts';
import { callersSessions } from './caller.ts';

const WHOLE_SUCCESS_CHARS = 30_000;
const WHOLE_FAILURE_CHARS = 11_000;

const TERMINAL: HostCapabilities = {
  rewrite: 'none',
  replace: true,
  maxContextChars: MAX_CONTEXT_CHARS,
  cliCommand: 'spillway',
};

/** Outside a host, we go by how much of a command's output Claude Code sends whole. */
export function asInClaudeCode(result: ToolResult): ToolResult {
  return { hostText: result.text.slice(0, result.exitCode ? WHOLE_FAILURE_CHARS : WHOLE_SUCCESS_CHARS), ...result };
}

/**
 * Shortens and stores an output that no host is involved in. No model was spared anything, so no saving is recorded.
 * Gives undefined when the output should be shown whole, which it must be if it could not be stored.
 */
export function spillOutsideHost(
  result: ToolResult,
  runtime: Runtime,
  warn: (text: string) => void,
  { id, session, fetchTool }: { id?: string; session?: string; fetchTool?: string } = {},
): Spilled | undefined {
  if (!runtime.settings.enabled || isDisabled(runtime.env)) return undefined;
  try {
    const [agents] = callersSessions(runtime.env);
    const origin = {
      host: 'terminal',
      session: session ?? agents ?? TERMINAL_SESSION + dayOf(runtime.now()),
      cwd: runtime.cwd,
    };
    const spilled = spill({ result: asInClaudeCode(result), can: { ...TERMINAL, fetchTool }, origin }, runtime, id);
    // From a sandbox, the host's transcripts may look deleted. Its hooks prune instead.
    if (spilled && !agents) despiteFaults(runtime.home, 'prune', () => pruneIfDue(runtime));
    return spilled;
  } catch (error) {
    recordFault(runtime.home, 'terminal', messageOf(error));
    warn(`spillway: showing the whole output, as it could not be stored: ${messageOf(error)}\n`);
    return undefined;
  }
}
