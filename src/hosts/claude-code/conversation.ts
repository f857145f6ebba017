import { basename } from 'node:path';
import type { CallResult, Message, ToolCall } from '../../core/conversation.ts';
import { fileLines } from '../../store/file-lines.ts';
import { typedText } from './typed-text.ts';

// Rows are read field by field and not by a schema: one unknown block must not cost the row that holds it.
type Fields = Record<string, unknown>;

const fieldsOf = (value: unknown): Fields => (typeof value === 'object' && value !== null ? (value as Fields) : {});
const stringOf = (value: unknown): string => (typeof value === 'string' ? value : '');
const joined = (texts: string[]): string => texts.filter((text) => text !== '').join('\n');

function blocksOf(content: unknown, type: string): Fields[] {
  const blocks = Array.isArray(content) ? content.map(fieldsOf) : [{ type: 'text', text: content }];
  return blocks.filter((block) => block.type === type);
}

function textsOf(content: unknown): string[] {
  return blocksOf(content, 'text').map((block) => stringOf(block.text));
}

function callOf(block: Fields): ToolCall {
  return { id: stringOf(block.id), name: stringOf(block.name), input: fieldsOf(block.input) };
}

function resultOf(block: Fields): CallResult {
  return {
    callId: stringOf(block.tool_use_id),
    text: joined(textsOf(block.content)),
    isError: block.is_error === true,
    ...(blocksOf(block.content, 'image').length > 0 && { hasImage: true }),
  };
}

function userText(row: Fields, content: unknown): string {
  const author = fieldsOf(row.origin).kind ?? 'human';
  return row.isMeta === true || author !== 'human' ? '' : joined(textsOf(content).map(typedText));
}

function contentOf(row: Fields): Message | undefined {
  const { content, model } = fieldsOf(row.message);
  if (row.type === 'assistant') {
    const calls = blocksOf(content, 'tool_use').map(callOf);
    // The client's own notices are marked so, and so are the replies that a sweep rebuilt. Only those make calls.
    if (model === '<synthetic>' && calls.length === 0) return undefined;
    return { role: 'assistant', text: joined(textsOf(content)).trim(), calls, results: [] };
  }
  if (row.type === 'user' && row.isCompactSummary === true) {
    return { role: 'user', text: joined(textsOf(content)), calls: [], results: [], isSummary: true };
  }
  if (row.type === 'user') {
    const results = blocksOf(content, 'tool_result').map(resultOf);
    return { role: 'user', text: userText(row, content), calls: [], results };
  }
  // A prompt typed while the agent was working is recorded only as an attachment.
  const queued = fieldsOf(row.attachment);
  if (queued.type !== 'queued_command' || queued.commandMode !== 'prompt') return undefined;
  return { role: 'user', text: userText(queued, queued.prompt), calls: [], results: [] };
}

/** What one parsed transcript row adds to its conversation, if anything. A reply is spread over several rows. */
export function messageOfRow(row: unknown): Message | undefined {
  const message = contentOf(fieldsOf(row));
  if (!message || (message.text === '' && message.calls.length + message.results.length === 0)) return undefined;
  const at = Date.parse(stringOf(fieldsOf(row).timestamp));
  return Number.isNaN(at) ? message : { ...message, at };
}

function parseRow(line: string): Fields {
  try {
    return fieldsOf(JSON.parse(line.trimStart()));
  } catch {
    return {};
  }
}

/** Each row of the file's own agent once, though the host writes the rows it keeps again after a compaction. */
function* ownRows(path: string, from: number): Generator<Fields> {
  const isSubagent = basename(path).startsWith('agent-');
  const seen = new Set<unknown>();
  for (const line of fileLines(path, from)) {
    const row = parseRow(line.text);
    if (seen.has(row.uuid) || (row.isSidechain === true && !isSubagent)) continue;
    if (row.uuid) seen.add(row.uuid);
    yield row;
  }
}

/** What a row has in common with its copy. A sweep writes rows again under new ids, and stubs take a new time too. */
function identityOf({ role, text, at, calls, results }: Message): string | undefined {
  const callId = calls[0]?.id ?? results[0]?.callId;
  if (callId) return `${role} call ${callId}`;
  return at === undefined ? undefined : `${role} ${at} ${text}`;
}

/** Reads a transcript, from a byte offset if one is given. Torn lines and unknown rows are passed over. */
export function readConversation(path: string, from: number = 0): Message[] {
  const messages: Message[] = [];
  const replies = new Map<unknown, Message>();
  const seen = new Set<string>();
  for (const row of ownRows(path, from)) {
    const message = messageOfRow(row);
    if (!message) continue;
    const identity = identityOf(message);
    if (identity && seen.has(identity)) continue;
    if (identity) seen.add(identity);
    const replyId = fieldsOf(row.message).id;
    const reply = replies.get(replyId);
    if (reply) {
      reply.text = joined([reply.text, message.text]);
      reply.calls.push(...message.calls);
    } else {
      if (replyId) replies.set(replyId, message);
      messages.push(message);
    }
  }
  return messages;
}
