import { newArtifactId } from '../artifacts/artifact-file.ts';
import { pruneIfDue } from '../artifacts/prune.ts';
import { isDisabled } from '../config/home.ts';
import type { Runtime } from '../config/runtime.ts';
import type { HostCapabilities } from '../core/capabilities.ts';
import type { ToolResult } from '../core/events.ts';
import { MAX_CONTEXT_CHARS } from '../core/limits.ts';
import { dayOf } from '../core/time.ts';
import { messageOf } from '../core/user-error.ts';
import { keepResult } from '../pipeline/spill/keep-result.ts';
import { type Shortened, shorten } from '../pipeline/spill/shorten.ts';
import { despiteFaults, recordFault } from '../store/faults.ts';

const TERMINAL: HostCapabilities = {
  rewrite: 'none',
  replace: true,
  maxContextChars: MAX_CONTEXT_CHARS,
  cliCommand: 'spillway',
};

/**
 * Shortens and stores an output that no host is involved in. No model was spared anything, so no saving is recorded.
 * Gives undefined when the output should be shown whole, which it must be if it could not be stored.
 */
export function spillOutsideHost(
  result: ToolResult,
  runtime: Runtime,
  warn: (text: string) => void,
): (Shortened & { id: string }) | undefined {
  if (!runtime.settings.enabled || isDisabled(runtime.env)) return undefined;
  try {
    const id = newArtifactId(runtime.home);
    const shortened = shorten(result, TERMINAL, runtime, id);
    if (!shortened) return undefined;
    const origin = { host: 'terminal', session: `terminal-${dayOf(runtime.now())}`, cwd: runtime.cwd };
    keepResult(id, result, shortened, origin, runtime);
    despiteFaults(runtime.home, 'prune', () => pruneIfDue(runtime));
    return { ...shortened, id };
  } catch (error) {
    recordFault(runtime.home, 'terminal', messageOf(error));
    warn(`spillway: showing the whole output, as it could not be stored: ${messageOf(error)}\n`);
    return undefined;
  }
}
