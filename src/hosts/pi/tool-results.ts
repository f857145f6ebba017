import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { asFields, asName, asText } from '../../sessions/fields.ts';
import { readOutputFile } from '../../store/output-file.ts';
import type { Unpacked } from '../kit/in-process.ts';
import type { ToolResultEvent } from './api.ts';
import { TOOL_KINDS } from './transcript.ts';

export const STATUS =
  /\n\nCommand (?:exited with code (\d+)|aborted|timed out after .*|terminated without an exit code)$/;
const CUT_NOTE = /\n\n\[Showing (?:lines|last) [^\n]*?(?:Full output: (.+)|Could not save the full output: .*)\]$/;
const NEXT_PAGE = /\n\n\[(?:Showing lines|\d+ more lines) [^\n]* to continue\.\]$/;
const LIMIT_NOTE = /\n\n\[[^\n]*(?:limit reached|Some lines truncated)[^\n]*\]$/;

function split(text: string, ending: RegExp): [body: string, ending: string] {
  const found = ending.exec(text)?.[0] ?? '';
  return [text.slice(0, text.length - found.length), found];
}

/** A command that was stopped has no details. Any command can print a note like pi's, so only pi's own files count. */
function outputFile({ details }: ToolResultEvent, note: string): string | undefined {
  const named = CUT_NOTE.exec(note)?.[1] ?? '';
  const isPis = dirname(named) === tmpdir() && /[\\/]pi-\w+-\w+\.log$/.test(named);
  return asName(asFields(details).fullOutputPath) ?? (isPis ? named : undefined);
}

function wholeOutput(event: ToolResultEvent, sent: string): { text: string; partial?: string } {
  const [ending, note] = split(sent, CUT_NOTE);
  const path = outputFile(event, note);
  const saved = path === undefined ? undefined : readOutputFile(path);
  // An earlier extension may have changed the result, say to hide something, and its word stands.
  if (saved?.text.trimEnd().endsWith(ending.trimEnd())) return { text: saved.text, partial: saved.partial };
  return { text: sent, partial: saved || note ? 'the host kept only the end' : undefined };
}

function unpackShell(event: ToolResultEvent, hostText: string): Unpacked {
  const { toolName, input, isError } = event;
  const [sent, status] = isError ? split(hostText, STATUS) : [hostText, ''];
  const code = isError ? STATUS.exec(status)?.[1] : '0';
  const exitCode = code === undefined ? undefined : Number(code);
  const whole = wholeOutput(event, sent);
  return {
    result: { tool: 'shell', toolName, subject: asText(input.command), ...whole, exitCode, hostText },
    wrap: (preview) => preview + status,
  };
}

function unpackRead({ toolName, input }: ToolResultEvent, hostText: string): Unpacked {
  const [text, nextPage] = split(hostText, NEXT_PAGE);
  const ranged = (input.offset ?? input.limit) !== undefined;
  const partial = nextPage ? 'the host read only the first page' : undefined;
  return {
    result: { tool: 'read', toolName, subject: asText(input.path), text, hostText, ranged, partial },
    wrap: (preview) => preview + nextPage,
  };
}

function unpackSearch({ toolName, input }: ToolResultEvent, hostText: string): Unpacked {
  const [text, limits] = split(hostText, LIMIT_NOTE);
  const subject = `${asText(input.pattern)} ${asText(input.path)}`.trim();
  const partial = limits.includes('limit reached') ? 'the host limited the matches' : undefined;
  return {
    result: { tool: 'search', toolName, subject, text, hostText, partial },
    wrap: (preview) => preview + limits,
  };
}

/** Gives undefined for a tool, or a form of output such as an image, that we leave alone. */
export function unpack(event: ToolResultEvent): Unpacked | undefined {
  const { toolName, content, isError } = event;
  const [block, ...others] = content;
  if (block?.type !== 'text' || others.length > 0) return undefined;
  if (TOOL_KINDS.shell?.test(toolName)) return unpackShell(event, asText(block.text));
  if (isError) return undefined;
  if (TOOL_KINDS.read?.test(toolName)) return unpackRead(event, asText(block.text));
  return TOOL_KINDS.search?.test(toolName) ? unpackSearch(event, asText(block.text)) : undefined;
}
