import { basename, dirname, join } from 'node:path';
import * as z from 'zod/mini';
import type { ToolResult } from '../../core/events.ts';
import { asText } from '../../sessions/fields.ts';
import { type FileOutput, readOutputFile } from '../../store/output-file.ts';
import { HOST_SPILL_CHARS, hostViewOf, numberedByHost, savedFileIn, spilledByHost } from './host-view.ts';

type Input = Record<string, unknown>;

/** A tool's structured response as text, and the way to put other text back in the same shape. */
export interface Unpacked {
  result: Omit<ToolResult, 'toolName'>;
  /** The client drops a replacement of the wrong shape without a word, so every other field is kept. */
  repack(text: string): unknown;
}

/** The two have the same input and the same response. PowerShell is the default shell tool on Windows. */
export const isShellTool = (toolName: string | null | undefined): boolean =>
  toolName === 'Bash' || toolName === 'PowerShell';

function unpackShell(input: Input, response: unknown, shellLimit: () => number): Unpacked | undefined {
  const { data } = z.safeParse(
    z.looseObject({
      stdout: z.string(),
      stderr: z.optional(z.string()),
      persistedOutputPath: z.optional(z.string()),
      persistedOutputSize: z.optional(z.number()),
    }),
    response,
  );
  if (!data || data.isImage || data.backgroundTaskId) return undefined;
  const { persistedOutputPath: path, persistedOutputSize: size = 0, ...kept } = data;
  const file = path === undefined ? undefined : readOutputFile(path);
  const text = [file?.text ?? data.stdout, data.stderr].filter(Boolean).join('\n');
  const cutByHost = file && size > file.bytes ? `the host saved only ${file.bytes} of ${size} bytes` : undefined;
  // The client reports some non-zero statuses, such as grep's 1, as success, and does not say which it was.
  const exitCode = data.returnCodeInterpretation || data.interrupted ? undefined : 0;
  const limit = file || text.length <= HOST_SPILL_CHARS.shell ? HOST_SPILL_CHARS.shell : shellLimit();
  const hostText = file ? spilledByHost(text, path) : hostViewOf(text, limit);
  const partial = cutByHost ?? file?.partial;
  return {
    result: { tool: 'shell', subject: asText(input.command), text, exitCode, hostText, partial },
    repack: (stdout) => ({ interrupted: false, ...kept, stdout, stderr: '' }),
  };
}

function unpackRead(input: Input, response: unknown): Unpacked | undefined {
  const fileSchema = z.looseObject({ content: z.string(), startLine: z.number(), totalLines: z.number() });
  const { data } = z.safeParse(z.looseObject({ type: z.literal('text'), file: fileSchema }), response);
  if (!data) return undefined;
  const { content: text, startLine, totalLines, numLines } = data.file;
  const ranged = input.offset !== undefined || input.limit !== undefined || startLine > 1;
  const paged = typeof numLines === 'number' && numLines < totalLines;
  const partial = paged ? `only the first ${numLines} of the file's ${totalLines} lines were read` : undefined;
  const hostText = numberedByHost(text, startLine);
  return {
    result: { tool: 'read', subject: asText(input.file_path), text, hostText, ranged, partial },
    repack: (content) => ({ ...data, file: { ...data.file, content, numLines: content.split('\n').length } }),
  };
}

function unpackSearch(input: Input, response: unknown): Unpacked | undefined {
  const schema = z.looseObject({ content: z.optional(z.string()), filenames: z.array(z.string()) });
  const { data } = z.safeParse(schema, response);
  if (!data) return undefined;
  const text = data.content ?? data.filenames.join('\n');
  const subject = `${asText(input.pattern)} ${asText(input.path)}`.trim();
  const partial = data.truncated || data.appliedLimit ? 'the host limited the matches' : undefined;
  return {
    result: { tool: 'search', subject, text, hostText: hostViewOf(text, HOST_SPILL_CHARS.search), partial },
    repack: (shown) => ({
      ...data,
      ...(data.content === undefined ? { filenames: shown.split('\n') } : { content: shown }),
    }),
  };
}

function unpackFetch(input: Input, response: unknown): Unpacked | undefined {
  const { data } = z.safeParse(z.looseObject({ result: z.string() }), response);
  if (!data) return undefined;
  const hostText = hostViewOf(data.result, HOST_SPILL_CHARS.mcp);
  return {
    result: { tool: 'fetch', subject: asText(input.url), text: data.result, hostText },
    repack: (result) => ({ ...data, result }),
  };
}

/** A server could imitate the client's notice, so only a file among this session's saved results is read. */
function savedResult(notice: string, transcript: string | undefined): FileOutput | undefined {
  const path = savedFileIn(notice);
  const folder = transcript && join(dirname(transcript), basename(transcript, '.jsonl'), 'tool-results');
  return path && dirname(path) === folder ? readOutputFile(path) : undefined;
}

function unpackMcp(input: Input, response: unknown, transcript?: string): Unpacked | undefined {
  const blockSchema = z.looseObject({ type: z.string(), text: z.optional(z.string()) });
  const { data } = z.safeParse(z.union([z.string(), z.array(blockSchema)]), response);
  if (data === undefined) return undefined;
  const blocks = typeof data === 'string' ? [{ type: 'text', text: data }] : data;
  const [first, ...later] = blocks.filter(({ type }) => type === 'text');
  const text = [first, ...later].map((block) => block?.text ?? '').join('\n');
  const inBlocks = (shown: string): unknown =>
    blocks.flatMap((block) => (block === first ? [{ ...block, text: shown }] : block.type === 'text' ? [] : [block]));
  const saved = savedResult(text, transcript);
  const hostText = saved ? text : hostViewOf(text, HOST_SPILL_CHARS.mcp);
  const subject = JSON.stringify(input);
  return {
    result: { tool: 'mcp', subject, text: saved?.text ?? text, hostText, partial: saved?.partial },
    repack: (shown) => (typeof data === 'string' ? shown : inBlocks(shown)),
  };
}

/**
 * Gives undefined for a tool, or a form of response such as an image, that we leave alone.
 * `shellLimit` is how much of a command's output the client sends, and is asked only for a long one.
 */
export function unpack(
  toolName: string,
  input: Input,
  response: unknown,
  shellLimit: () => number,
  transcript?: string,
): Unpacked | undefined {
  if (isShellTool(toolName)) return unpackShell(input, response, shellLimit);
  if (toolName === 'Read') return unpackRead(input, response);
  if (toolName === 'Grep' || toolName === 'Glob') return unpackSearch(input, response);
  if (toolName === 'WebFetch') return unpackFetch(input, response);
  return toolName.startsWith('mcp__') ? unpackMcp(input, response, transcript) : undefined;
}
