import type { TokenCounts } from '../../core/usage.ts';
import { asCount, asFields, asList, asName, asText, type Fields, parseFields } from '../../sessions/fields.ts';
import {
  type CallKind,
  type CallResult,
  emptyMessage,
  joinTexts,
  type Message,
  type ToolCall,
} from '../../sessions/message.ts';
import type { Transcript } from '../../sessions/reader.ts';

export function emptyTranscript(): Transcript {
  return { messages: [], isSubagent: false, sideRequests: [], listings: [], skippedLines: 0 };
}

/** Text that does not parse has no fields, and is counted as skipped. */
export function parsedRow(text: string, transcript: Transcript): Fields {
  const row = parseFields(text);
  if (!row) transcript.skippedLines++;
  return row ?? {};
}

export function blocksOf(content: unknown, wanted: string): Fields[] {
  return asList(content)
    .map(asFields)
    .filter(({ type }) => type === wanted);
}

/** The texts of some content, which is one text or a list of blocks. */
export function textBlocks(content: unknown): string[] {
  return typeof content === 'string' ? [content] : asList(content).map((block) => asText(asFields(block).text));
}

export function promptMessage(texts: readonly string[], at: number | undefined): Message {
  const text = joinTexts(texts).trim();
  return { ...emptyMessage('user', at), text, ...(text !== '' && { typed: [{ source: 'prompt', text }] }) };
}

/** A thought is empty where the host keeps only its encrypted form. */
export function replyMessage(text: string, calls: ToolCall[], thoughts: readonly string[], at?: number): Message {
  const thinking = thoughts.length > 0 ? { text: joinTexts(thoughts) } : undefined;
  return { ...emptyMessage('assistant', at), text, calls, thinking };
}

export function resultsMessage(results: CallResult[], at: number | undefined): Message {
  return { ...emptyMessage('user', at), results };
}

/** The mark of a compaction, and its summary where that can be read. */
export function compactionMessages(summary: string, at: number | undefined): Message[] {
  const mark: Message = { ...emptyMessage('user', at), compaction: 'summary' };
  return summary === '' ? [mark] : [mark, { ...emptyMessage('user', at), text: summary, isSummary: true }];
}

type GivenCounts = { input: unknown; output: unknown; cacheRead: unknown; cacheWrite?: unknown };

/** For a host whose `input` leaves out the cached tokens. */
export function separateCounts({ input, output, cacheRead, cacheWrite }: GivenCounts): TokenCounts {
  const cached = { cacheRead: asCount(cacheRead), cacheWrite5m: asCount(cacheWrite), cacheWrite1h: 0 };
  return { input: asCount(input), output: asCount(output), ...cached };
}

/** For a host whose `input` includes them. */
export function inclusiveCounts(given: GivenCounts): TokenCounts {
  const counts = separateCounts(given);
  return { ...counts, input: Math.max(0, counts.input - counts.cacheRead - counts.cacheWrite5m) };
}

/** The names of a host's tools, by what they do. */
export type ToolKinds = Partial<Record<CallKind, RegExp>>;

const BODY_FIELD = /^(?:content|file_text|patch|patchText|(?:old|new)(?:_string|String|Text|_str))$/;
const PATCHED_FILE = /^\*\*\* (?:Add|Update|Delete) File: (.+)$/m;

function editDetails(input: Fields, path: string | undefined): Partial<ToolCall> {
  const edits = input.edits ? asList(input.edits).map(asFields) : [input];
  const bodies = edits
    .flatMap(Object.entries)
    .filter(([name, value]) => BODY_FIELD.test(name) && typeof value === 'string');
  const body = bodies.map(([, value]) => value).join('\n');
  return { path: path ?? PATCHED_FILE.exec(body)?.[1], body };
}

/** Hosts differ in what they call their tools, and hardly in what they call the tools' fields. */
function details(kind: CallKind, input: Fields): Partial<ToolCall> {
  const path = asName(input.file_path ?? input.filePath ?? input.notebook_path ?? input.path);
  const command = input.command ?? input.cmd;
  // Older versions of Codex give the words of `bash -lc COMMAND`.
  if (kind === 'shell') return { command: asName(Array.isArray(command) ? command.at(-1) : command) };
  if (kind === 'edit') return editDetails(input, path);
  if (kind === 'read')
    return { path, isRanged: (input.offset ?? input.limit ?? input.start_line ?? input.view_range) !== undefined };
  if (kind === 'mcp') return {};
  return { target: asName(input.pattern ?? input.url ?? input.query ?? input.skill ?? input.subagent_type) };
}

export function classifyCall(kinds: ToolKinds, id: string, name: string, input: Fields): ToolCall {
  const kind = (Object.keys(kinds) as CallKind[]).find((candidate) => kinds[candidate]?.test(name)) ?? 'other';
  return { id, name, input, kind, ...details(kind, input) };
}
