import type { Runtime } from '../../config/runtime.ts';
import type { HostCapabilities } from '../../core/capabilities.ts';
import type { ToolResult } from '../../core/events.ts';
import { isFetchBack } from '../../core/fetch-back.ts';
import { numberedByHost } from '../../hosts/claude-code/host-view.ts';
import { unpack } from '../../hosts/claude-code/tool-results.ts';
import { capRead } from '../../pipeline/spill/read-cap.ts';
import { shorten } from '../../pipeline/spill/shorten.ts';
import type { CallResult, ToolCall } from '../../sessions/message.ts';
import { artifactsFolder } from '../../store/layout.ts';

/** Claude Code with mods, where a failed command's output can be replaced too. */
const HOST: HostCapabilities = { rewrite: 'any', replace: true, maxContextChars: 10_000, cliCommand: 'spillway' };
const SAMPLE_ID = 'k3v9x2ab';
const LINE_NUMBER = /^ *(\d+)[→\t]/gm;

export interface Preview {
  text: string;
  rule: string;
}

/** What the model would have been sent in place of a recorded result, or undefined if it would have passed. */
export type Previewer = (call: ToolCall, result: CallResult) => Preview | undefined;

/** The transcript has only the start of such an output. */
export function wasCutByHost({ text }: CallResult): boolean {
  return text.startsWith('<persisted-output>');
}

/** The structured response that a hook would have been given for this text. */
function responseOf(toolName: string, text: string): unknown {
  if (toolName === 'Bash') return { stdout: text };
  if (toolName === 'Grep' || toolName === 'Glob') return { content: text, filenames: [] };
  if (toolName === 'WebFetch') return { result: text };
  if (toolName !== 'Read') return text;
  const startLine = Number(/^ *(\d+)/.exec(text)?.[1] ?? 1);
  return { type: 'text', file: { content: text.replace(LINE_NUMBER, ''), startLine, totalLines: 0 } };
}

function toolResultOf({ name, input }: ToolCall, text: string, isError: boolean): ToolResult | undefined {
  if (isError && name !== 'Bash') return undefined;
  const [heading = '', status] = (isError && /^Exit code (\d+)\n/.exec(text)) || [];
  const result = unpack(name, input, responseOf(name, text.slice(heading.length)))?.result;
  return result && { ...result, toolName: name, ...(isError && { exitCode: Number(status ?? 1) }) };
}

/** Runs the pipeline's own code on recorded results. Nothing is stored. */
export function previewerFor(runtime: Runtime): Previewer {
  return (call, recorded) => {
    const { text, isError, images } = recorded;
    if (images || wasCutByHost(recorded) || text.startsWith('[spillway ')) return undefined;
    // The host adds its reminders after hooks have run, so they are no part of the output, and stay.
    const remindersAt =
      text.endsWith('</system-reminder>\n') || text.endsWith('</system-reminder>')
        ? text.lastIndexOf('\n<system-reminder>')
        : -1;
    const output = remindersAt < 0 ? text : text.slice(0, remindersAt);
    const result = toolResultOf(call, output, isError);
    if (!result || isFetchBack(call.name, result.subject, artifactsFolder(runtime.home))) return undefined;
    const preview = shorten(result, HOST, runtime, SAMPLE_ID);
    const shortened = preview ?? capRead(result, HOST, runtime, SAMPLE_ID);
    if (!shortened) return undefined;
    const { shown, reduction } = shortened;
    const page = preview ? shown : `${reduction.body}\n${shown}`;
    return {
      text: (result.tool === 'read' ? numberedByHost(page, 1) : page) + text.slice(output.length),
      rule: reduction.rule,
    };
  };
}
