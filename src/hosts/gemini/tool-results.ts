import type { ToolKind, ToolResult } from '../../core/events.ts';
import { fieldOf } from '../kit/command-hooks/listed.ts';
import { inputText, type Payload } from '../kit/command-hooks/payload.ts';

const CLOSING_TAG = '</untrusted_context>';
const SHELL_LABEL = 'Output: ';
const SHELL_FOOTER =
  /(?:\nExit Code: (-?\d+))?(\nSignal: \w+)?(?:\nBackground PIDs: [\d, ]+)?\nProcess Group PGID: \d+$/;
const PAGE_NOTICE = /^\nIMPORTANT: The file content has been truncated\.\nStatus: Showing (.+)\.\n.+\n\n--- .+ ---\n/;
/** Starts the instructions that the client adds when a tool first enters a folder with a GEMINI.md. */
const PROJECT_CONTEXT = '\n--- Newly Discovered Project Context ---\n';
const KINDS: Record<string, ToolKind> = { run_shell_command: 'shell', read_file: 'read', grep_search: 'search' };

/** A result, and what the client put on each side of it: its tags, labels and status. */
export interface Unpacked {
  result: ToolResult;
  opening: string;
  closing: string;
}

/** The client reads its tags in any letter case. */
export function withTagsDisarmed(text: string): string {
  return text.replace(/<(?=\s*\/?\s*untrusted_context)/gi, '&lt;');
}

export function asUntrusted(disarmed: string): string {
  return `<untrusted_context>\n${disarmed}\n${CLOSING_TAG}`;
}

function soleText(content: unknown): string | undefined {
  const text = Array.isArray(content) && content.length === 1 ? fieldOf(content[0], 'text') : content;
  return typeof text === 'string' ? text : undefined;
}

function inTags(call: Omit<ToolResult, 'text'>, content: string): Unpacked | undefined {
  const opening = /^<untrusted_context[^>]*>\n/.exec(content)?.[0];
  const closing = `\n${CLOSING_TAG}`;
  if (!opening || !content.endsWith(closing)) return undefined;
  return { result: { ...call, text: content.slice(opening.length, -closing.length) }, opening, closing };
}

/** A command that was cancelled, sent to the background or summarised by the client has another form, and is left. */
function shellResult({ result, opening, closing }: Unpacked, display: unknown): Unpacked | undefined {
  const { text } = result;
  // What the user is shown is the output alone, which tells a status line from output that looks like one.
  const shown = typeof display === 'string' && text.startsWith(SHELL_LABEL + display) ? display.length : 0;
  const footer = SHELL_FOOTER.exec(text.slice(Math.max(SHELL_LABEL.length + shown, text.length - 1000)));
  if (!text.startsWith(SHELL_LABEL) || !footer) return undefined;
  const [lines, status, signal] = footer;
  const exitCode = status === undefined && signal ? undefined : Number(status ?? 0);
  return {
    result: { ...result, text: text.slice(SHELL_LABEL.length, -lines.length), exitCode },
    opening,
    closing: lines + closing,
  };
}

function readResult(call: Omit<ToolResult, 'text'>, content: string, { tool_input: input }: Payload): Unpacked {
  const [opening = '', lines] = PAGE_NOTICE.exec(content) ?? [];
  const ranged = input?.start_line !== undefined || input?.end_line !== undefined;
  const partial = lines && `only ${lines} were read`;
  return { result: { ...call, text: content.slice(opening.length), ranged, partial }, opening, closing: '' };
}

/** Gives undefined for a tool, or a form of response such as an error or an image, that we leave alone. */
export function unpack(payload: Payload): Unpacked | undefined {
  const { tool_response: response } = payload;
  const toolName = payload.tool_name ?? '';
  const tool = toolName.startsWith('mcp_') ? 'mcp' : KINDS[toolName];
  const content = soleText(fieldOf(response, 'llmContent'));
  if (!tool || content === undefined || fieldOf(response, 'error') || content.includes(PROJECT_CONTEXT))
    return undefined;
  const about = (subject: string) => ({ tool, toolName, subject });
  if (tool === 'mcp') return inTags(about(JSON.stringify(payload.tool_input)), content);
  if (tool === 'read') return readResult(about(inputText(payload, 'file_path')), content, payload);
  if (tool === 'search') {
    const subject = `${inputText(payload, 'pattern')} ${inputText(payload, 'dir_path')}`.trim();
    return { result: { ...about(subject), text: content }, opening: '', closing: '' };
  }
  const tagged = inTags(about(inputText(payload, 'command')), content);
  return tagged && shellResult(tagged, fieldOf(response, 'returnDisplay'));
}
