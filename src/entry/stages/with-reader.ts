import type { Runtime } from '../../config/runtime.ts';
import { reader } from '../../hosts/claude-code/transcript.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';

/** The spawned hooks carry only Claude Code's reader. A plugin that runs inside its host may bring its own. */
export function withReader(runtime: Runtime & Partial<SessionRuntime>, host: string): SessionRuntime {
  return { ...runtime, reader: host === reader.host ? reader : runtime.reader };
}
