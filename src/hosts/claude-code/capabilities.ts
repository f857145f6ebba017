import type { HostCapabilities } from '../../core/capabilities.ts';
import { MAX_CONTEXT_CHARS } from '../../core/limits.ts';
import { FETCH_TOOL, type WayBack } from './mod/protocol.ts';

/** The plugin's bin/ folder puts `spillway` on the PATH of the agent's shell. Only the mod knows of a better way back. */
export function capabilities(way: WayBack = 'shell'): HostCapabilities {
  return {
    rewrite: 'none',
    replace: false,
    maxContextChars: MAX_CONTEXT_CHARS,
    fetchTool: way === 'tool' ? FETCH_TOOL : undefined,
    cliCommand: way === 'file' ? undefined : 'spillway',
  };
}
