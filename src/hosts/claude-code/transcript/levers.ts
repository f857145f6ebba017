import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ToolResult } from '../../../core/events.ts';
import type { ToolCall } from '../../../sessions/message.ts';
import type { HostLevers } from '../../../sessions/reader.ts';
import { numberedByHost } from '../host-view.ts';
import { DEFERRABLE_TOOLS, LOAD_TOOL } from '../prefix.ts';
import { unpack } from '../tool-results.ts';
import { COMMANDS, clientSetup } from './client-setup.ts';

const LINE_NUMBER = /^ *(\d+)[→\t]/gm;

/** The structured response that a hook would have been given for this text. */
function toResponse({ kind }: ToolCall, text: string): unknown {
  if (kind === 'shell') return { stdout: text };
  if (kind === 'search') return { content: text, filenames: [] };
  if (kind === 'fetch') return { result: text };
  if (kind !== 'read') return text;
  const startLine = Number(/^ *(\d+)/.exec(text)?.[1] ?? 1);
  return { type: 'text', file: { content: text.replace(LINE_NUMBER, ''), startLine, totalLines: 0 } };
}

function toToolResult(call: ToolCall, text: string, isError: boolean): ToolResult | undefined {
  if (isError && call.kind !== 'shell') return undefined;
  const [heading = '', status] = (isError && /^Exit code (\d+)\n/.exec(text)) || [];
  // What the transcript holds was sent, whatever the limit is now.
  const result = unpack(call.name, call.input, toResponse(call, text.slice(heading.length)), () => text.length)?.result;
  return result && { ...result, toolName: call.name, ...(isError && { exitCode: Number(status ?? 1) }) };
}

export const LEVERS: HostLevers = {
  setup: clientSetup,
  isOwn: ({ name }, cwd) =>
    [`skills/${name}`, `agents/${name}.md`, `commands/${name}.md`].some((own) => existsSync(join(cwd, '.claude', own))),
  deferrableTools: DEFERRABLE_TOOLS,
  loadTool: LOAD_TOOL,
  commands: COMMANDS,
  asHooked(call, { text, isError }) {
    if (text.startsWith('<persisted-output>')) return 'cut-by-host';
    // The client adds its reminders after hooks have run, so they are no part of the output, and stay.
    const remindersAt = text.trimEnd().endsWith('</system-reminder>') ? text.lastIndexOf('\n<system-reminder>') : -1;
    const output = remindersAt < 0 ? text : text.slice(0, remindersAt);
    const result = toToolResult(call, output, isError);
    const asSent = (shown: string): string =>
      (call.kind === 'read' ? numberedByHost(shown, 1) : shown) + text.slice(output.length);
    return result && { result, asSent };
  },
};
