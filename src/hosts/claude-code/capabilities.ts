import type { HostCapabilities } from '../../core/events.ts';
import { MAX_CONTEXT_CHARS } from '../../core/limits.ts';
import { FETCH_TOOL, type WayBack } from './mod/protocol.ts';

/** An earlier client counts as one without mods: it may lack calls that the mod cannot do without. */
export const LEAST_MOD_CLIENT = '2.1.358';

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
