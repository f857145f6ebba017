import type { Runtime } from '../../config/runtime.ts';
import { reader } from '../../hosts/claude-code/transcript.ts';
import type { SessionRuntime } from '../../sessions/reader.ts';

/** Only Claude Code's transcript is read while its session runs, so the hooks carry no other reader. */
export function withReader(runtime: Runtime, host: string): SessionRuntime {
  return { ...runtime, reader: host === reader.host ? reader : undefined };
}
