import * as z from 'zod/mini';
import { asText } from '../../sessions/fields.ts';
import { readOutputFile } from '../../store/output-file.ts';
import type { Unpacked } from '../kit/in-process.ts';
import type { ToolArgs, ToolOutput } from './api.ts';

const SHELL_NOTES = /\n\n<shell_metadata>\n[^<]*<\/shell_metadata>$/;
const CUT_NOTE = /^\.\.\.output truncated\.\.\.\n\nFull output saved to: .*\n\n/;
const READ_ENDING = /\n\n\((?:Output capped|Showing lines|End of file)[^\n]*\)\n<\/content>/;

const asItIs = (preview: string): string => preview;

/** The hook is called after the host has cut a long output, so the whole of it comes from the host's file. */
function wholeOutput({ output, metadata }: ToolOutput): { text: string; partial?: string } {
  const path = z.safeParse(z.object({ outputPath: z.string() }), metadata).data?.outputPath;
  if (path === undefined) return { text: output };
  const { text, partial } = readOutputFile(path);
  return { text, partial };
}

function unpackShell(args: ToolArgs, { output, metadata }: ToolOutput): Unpacked {
  const notes = SHELL_NOTES.exec(output)?.[0] ?? '';
  const exitCode = z.safeParse(z.object({ exit: z.number() }), metadata).data?.exit;
  const sent = output.slice(0, output.length - notes.length);
  const saved = wholeOutput({ output: sent, metadata });
  // On a busy machine the host's file can lack lines that it is about to send, and those must not be lost.
  const isSound = saved.text.endsWith(sent.replace(CUT_NOTE, ''));
  const whole = isSound ? saved : { text: sent, partial: 'the host kept only the end' };
  return {
    result: { tool: 'shell', toolName: 'bash', subject: asText(args.command), ...whole, exitCode, hostText: output },
    wrap: (preview) => preview + notes,
  };
}

function unpackRead(args: ToolArgs, { output, metadata }: ToolOutput): Unpacked | undefined {
  const fileSchema = z.object({ type: z.literal('file'), text: z.string(), truncated: z.boolean() });
  const file = z.safeParse(z.object({ display: fileSchema }), metadata).data?.display;
  const ending = READ_ENDING.exec(output);
  if (!file || !ending) return undefined;
  // After the content come the folder's instructions for agents, which the host sends only once.
  const instructions = output.slice(ending.index + ending[0].length);
  const nextPage = file.truncated ? ending[0].replace('\n</content>', '') : '';
  return {
    result: {
      tool: 'read',
      toolName: 'read',
      subject: asText(args.filePath),
      text: file.text,
      hostText: output,
      ranged: args.offset !== undefined || args.limit !== undefined,
      partial: file.truncated ? 'the host read only the first page' : undefined,
    },
    wrap: (preview) => preview + nextPage + instructions,
  };
}

function unpackSearch(toolName: string, args: ToolArgs, output: ToolOutput): Unpacked {
  const subject = `${asText(args.pattern)} ${asText(args.path)}`.trim();
  const limited = z.safeParse(z.object({ truncated: z.literal(true) }), output.metadata).success;
  const partial = limited ? 'the host limited the matches' : undefined;
  const result = { tool: 'search', toolName, subject, text: output.output, hostText: output.output, partial } as const;
  return { result, wrap: asItIs };
}

function unpackFetch(args: ToolArgs, output: ToolOutput): Unpacked {
  const about = { tool: 'fetch', toolName: 'webfetch', subject: asText(args.url) } as const;
  return { result: { ...about, ...wholeOutput(output), hostText: output.output }, wrap: asItIs };
}

/** Gives undefined for a tool, or a form of output such as an image, that we leave alone. */
export function unpack(tool: string, args: ToolArgs, output: ToolOutput): Unpacked | undefined {
  if (tool === 'bash') return unpackShell(args, output);
  if (tool === 'read') return unpackRead(args, output);
  if (tool === 'grep' || tool === 'glob') return unpackSearch(tool, args, output);
  return tool === 'webfetch' ? unpackFetch(args, output) : undefined;
}

/** The first lines of a read as the host numbers them, and then the warning and the folder's instructions. */
export function firstPage(output: string, lines: number, warning: string): string {
  const start = output.indexOf('<content>\n') + '<content>\n'.length;
  const page = output.slice(start).split('\n', lines).join('\n');
  const rest = output.slice(start).split(READ_ENDING).slice(1).join('');
  return `${output.slice(0, start)}${page}\n\n${warning}\n</content>${rest}`;
}
