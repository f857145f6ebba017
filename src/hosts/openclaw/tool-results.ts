import * as z from 'zod/mini';
import type { ToolResult } from '../../core/events.ts';
import { asText } from '../../sessions/fields.ts';
import { parseRecord } from '../../store/files.ts';
import type { FinishedCall, ToolArgs, ToolOutput } from './api.ts';
import { DISCARDED_NOTE, uncutText, wasCut } from './cut-output.ts';
import type { CommandRecord } from './host-modules.ts';
import { splitAtMarkers } from './untrusted.ts';

const EXIT_LINE = /\n\n\(Command exited with code (\d+)\)$/;
const UNFINISHED_LINE = /\n\n\(Command did not finish: .*\)$/;

/** The result of the tool that really ran, whether it was called by name or through `tool_call`. */
interface InnerCall {
  toolName: string;
  args: ToolArgs;
  text: string;
  details: unknown;
  /** Whether the host cut `text`, and the rest could not be had. */
  isCut: boolean;
}

interface Opened {
  result: Omit<ToolResult, 'hostText'>;
  wrap(preview: string): string;
}

/** Gives undefined for a result that is anything but one text, such as an image. */
export function onlyText({ content }: ToolOutput): string | undefined {
  return content.length === 1 ? content[0]?.text : undefined;
}

function behindToolCall({ args, result }: FinishedCall, text: string): InnerCall | undefined {
  const output = z.object({
    content: z.array(z.object({ type: z.string(), text: z.optional(z.string()) })),
    details: z.optional(z.unknown()),
  });
  const schema = z.object({ tool: z.object({ name: z.string() }), result: output });
  // The host drops large details, but the text is the same in JSON.
  const inner = z.safeParse(schema, result.details).data ?? parseRecord(text, schema);
  const innerText = inner && onlyText(inner.result);
  if (!inner || innerText === undefined) return undefined;
  const { details } = inner.result;
  return { toolName: inner.tool.name, args: Object(args.args), text: innerText, details, isCut: false };
}

/** `record` is the host's record of the command, if the call ran one. */
export function innerCall(call: FinishedCall, text: string, record: CommandRecord | undefined): InnerCall | undefined {
  const isDirect = call.toolName !== 'tool_call';
  const args: ToolArgs = isDirect ? call.args : Object(call.args.args);
  if (wasCut(text) && record?.exited && typeof args.command === 'string') {
    const details = { status: record.terminalStatus, exitCode: record.exitReason === 'exit' ? record.exitCode : null };
    return { toolName: 'exec', args, text: uncutText(record, isDirect ? text : ''), details, isCut: false };
  }
  if (!isDirect) return behindToolCall(call, text);
  return { toolName: call.toolName, args, text, details: call.result.details, isCut: wasCut(text) };
}

function openExec({ args, text, details, isCut }: InnerCall, record: CommandRecord | undefined): Opened | undefined {
  const schema = z.object({
    status: z.optional(z.string()),
    exitCode: z.nullish(z.number()),
    aggregated: z.optional(z.string()),
  });
  const { status, exitCode, aggregated } = z.safeParse(schema, details).data ?? {};
  // Anything else is the host's own message: the command is still running, or waits for approval.
  if (status !== undefined && status !== 'completed' && status !== 'failed') return undefined;
  const known = exitCode ?? (record?.exitReason === 'exit' ? record.exitCode : undefined) ?? undefined;
  const output = aggregated ?? record?.aggregated.trim();
  // Why a command was stopped follows its output, and the preview's own first line cannot say it.
  const outputAt = (status ?? record?.terminalStatus) === 'failed' && output ? text.lastIndexOf(output) : -1;
  const reason = outputAt < 0 ? (UNFINISHED_LINE.exec(text)?.[0] ?? '') : text.slice(outputAt + (output?.length ?? 0));
  const body = text.slice(0, text.length - reason.length);
  const discarded = text.startsWith(DISCARDED_NOTE) ? 'the host kept only the end' : undefined;
  return {
    result: {
      tool: 'shell',
      toolName: 'exec',
      subject: asText(args.command),
      text: known ? body.replace(EXIT_LINE, '') : body,
      exitCode: known,
      partial: isCut ? 'the host cut off the ending and the exit status' : discarded,
    },
    wrap: (preview) => preview + reason,
  };
}

function openRead({ args, text, details }: InnerCall): Opened {
  const page = z.safeParse(z.object({ kind: z.literal('truncated'), content: z.string() }), details).data?.content;
  const content = page !== undefined && text.startsWith(page) ? page : text;
  return {
    result: {
      tool: 'read',
      toolName: 'read',
      subject: asText(args.path),
      text: content,
      ranged: ['offset', 'limit', 'cursor'].some((name) => args[name] !== undefined),
      partial: content === text ? undefined : 'the host read only the first page',
    },
    wrap: (preview) => preview + text.slice(content.length),
  };
}

function openFetch({ args, details }: InnerCall): Opened | undefined {
  const schema = z.looseObject({ text: z.string(), truncated: z.optional(z.boolean()) });
  const page = z.safeParse(schema, details).data;
  const parts = page && splitAtMarkers(page.text);
  if (!page || !parts) return undefined;
  const { status, finalUrl, title, warning } = page;
  const partial = page.truncated ? 'the host cut the page' : undefined;
  return {
    result: { tool: 'fetch', toolName: 'web_fetch', subject: asText(args.url), text: parts.body, partial },
    // The first line is ours, and tells the model what it may do, so it stands outside the markers.
    wrap(preview) {
      const [frame, ...lines] = preview.split('\n');
      const about = JSON.stringify({ status, finalUrl, title, warning });
      return `${frame}\n${about}\n${parts.opening}${lines.join('\n')}${parts.closing}`;
    },
  };
}

/** Gives undefined for a tool, or a form of result, that we leave alone. */
export function openResult(call: InnerCall, record: CommandRecord | undefined): Opened | undefined {
  // In code mode, `exec` is given a script and no command.
  if (call.toolName === 'exec') return typeof call.args.command === 'string' ? openExec(call, record) : undefined;
  if (call.toolName === 'read') return openRead(call);
  return call.toolName === 'web_fetch' ? openFetch(call) : undefined;
}
