import { lstatSync } from 'node:fs';
import type { ToolResult } from '../../core/events.ts';
import { readOutputFile } from '../../store/output-file.ts';
import type { Call } from './payload.ts';

const SHELLS = ['bash', 'powershell'];
/** Each gives the output of a command that outlasted its own call. */
const SHELL_READERS = ['read_bash', 'read_powershell'];
const SEARCHES = ['grep', 'rg'];

export const SHORTENED_TOOLS = [...SHELLS, ...SHELL_READERS, 'view'];
/** A search is heard only so that a fetch-back through it is charged. The client shortens searches itself. */
export const HEARD_TOOLS = [...SHORTENED_TOOLS, ...SEARCHES];

const STATUS_LINE = /\n<shellId: [^\n]{1,200} completed with exit code (-?\d+)>$/;
const CUT_NOTICE =
  /^Output too large to read at once \([^)\n]+\)\. Saved to: (.+[\\/]\d+-copilot-tool-output-[\w-]+\.txt)\n.+\n\nPreview \(first \d+ chars\):\n/;
const CUT_NOTICE_START = 'Output too large to read at once (';
const CUT_VIEW = /\n\n\[Output truncated\. [^\n]*\]$/;

export interface Unpacked {
  result: ToolResult;
  /** The client's line with the exit status. It follows a preview too, so it counts on neither side. */
  status: string;
  /** False for a result that must reach the model as the client made it. */
  isReplaceable: boolean;
}

/**
 * Past about 20 KB the client sends a file's path and the output's start, and no ending. A command can print the same
 * words, so only a file of the client's kind that starts that way is taken.
 */
function savedOutput(sent: string): Pick<ToolResult, 'text' | 'partial'> | undefined {
  const [notice, path] = CUT_NOTICE.exec(sent) ?? [];
  if (!notice || !path || !lstatSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  const { text, partial } = readOutputFile(path);
  const start = sent.slice(notice.length).trim();
  return start && text.trimStart().startsWith(start) ? { text, partial } : undefined;
}

const asSent = (result: ToolResult): Unpacked => ({ result, status: '', isReplaceable: false });

/** A command that still runs, or was stopped, has no status line and is left. */
function shellResult(about: Omit<ToolResult, 'text'>, content: string): Unpacked {
  const [status, exitCode] = STATUS_LINE.exec(content) ?? [];
  if (!status) return asSent({ ...about, text: content });
  const sent = content.slice(0, -status.length);
  const saved = savedOutput(sent);
  const result = { ...about, text: sent, ...saved, hostText: sent, exitCode: Number(exitCode) };
  // A reader's call does not name the command, so there we hide nothing that the client would have sent.
  const mayHide = SHELLS.includes(about.toolName) && !sent.startsWith(CUT_NOTICE_START);
  return { result, status, isReplaceable: saved !== undefined || mayHide };
}

/** Gives undefined for a tool that we leave alone, and for a call that the client could not make. */
export function unpack({ payload: { toolName = '', toolResult }, args }: Call): Unpacked | undefined {
  if (toolResult?.resultType !== 'success' || !HEARD_TOOLS.includes(toolName)) return undefined;
  const text = toolResult.textResultForLlm;
  const words = (...values: unknown[]): string => values.flat().filter(Boolean).join(' ');
  if (SEARCHES.includes(toolName))
    return asSent({ tool: 'search', toolName, subject: words(args.pattern, args.paths, args.path), text });
  if (toolName === 'view') {
    const ranged = Boolean(args.view_range || args.forceReadLargeFiles);
    const result = { tool: 'read', toolName, subject: words(args.path), text, ranged } as const;
    return { result, status: '', isReplaceable: !CUT_VIEW.test(text) && !text.startsWith(CUT_NOTICE_START) };
  }
  const subject = SHELLS.includes(toolName) ? words(args.command) : words(toolName, args.shellId);
  return shellResult({ tool: 'shell', toolName, subject }, text);
}
