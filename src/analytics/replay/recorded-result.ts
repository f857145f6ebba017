import { ownRead } from '../../artifacts/own-read.ts';
import type { Runtime } from '../../config/runtime.ts';
import type { HostCapabilities } from '../../core/events.ts';
import { openingMarker } from '../../core/marker.ts';
import { capRead } from '../../pipeline/spill/read-cap.ts';
import { shorten } from '../../pipeline/spill/shorten.ts';
import type { CallResult, ToolCall } from '../../sessions/message.ts';
import type { HookedResult, TranscriptReader } from '../../sessions/reader.ts';
import { artifactsFolder } from '../../store/layout.ts';

/** A host that can replace any result, a failed command's too. */
const HOST: HostCapabilities = { rewrite: 'any', replace: true, maxContextChars: 10_000, cliCommand: 'spillway' };
const SAMPLE_ID = 'k3v9x2ab';

/** What the model would have been sent in place of a recorded result, or undefined if it would have passed. */
type Previewer = (call: ToolCall, result: CallResult) => { text: string; rule: string } | 'cut-by-host' | undefined;

/** For a host that records a result as the tool gave it. A read is left alone, as its line numbers are the host's own. */
function plainResult(
  { kind, name, command, target }: ToolCall,
  { text, isError }: CallResult,
): HookedResult | undefined {
  if (kind !== 'shell' && kind !== 'search' && kind !== 'fetch' && kind !== 'mcp') return undefined;
  const result = { tool: kind, toolName: name, subject: command ?? target ?? '', text, exitCode: Number(isError) };
  return { result, asSent: (shown) => shown };
}

/** Runs the pipeline's own code on recorded results. Nothing is stored. */
export function previewerFor(runtime: Runtime, reader: TranscriptReader): Previewer {
  const asHooked = reader.levers?.asHooked ?? plainResult;
  return (call, recorded) => {
    if (recorded.images || openingMarker(recorded.text)) return undefined;
    if (reader.shortens?.test(call.name) === false) return undefined;
    const hooked = asHooked(call, recorded);
    if (hooked === undefined || hooked === 'cut-by-host') return hooked;
    const { result, asSent } = hooked;
    if (ownRead({ ...result, toolName: call.name }, artifactsFolder(runtime.home))) return undefined;
    const preview = shorten(result, HOST, runtime, SAMPLE_ID);
    const shortened = preview ?? capRead(result, HOST, runtime, SAMPLE_ID);
    if (!shortened) return undefined;
    const { shown, reduction } = shortened;
    return { text: asSent(preview ? shown : `${reduction.body}\n${shown}`), rule: reduction.rule };
  };
}
