import type { Image } from '../../../core/image.ts';
import { asFields, asText, asTime, type Fields } from '../../../sessions/fields.ts';
import { type CallResult, emptyMessage, joinTexts, type Message } from '../../../sessions/message.ts';
import { blocksOf, replyMessage } from '../../kit/transcript-parts.ts';
import { toToolCall } from '../tool-calls.ts';
import { promptText, typedInBlock, typedInRefusal } from './typed-text.ts';

const NEVER_RAN = /^(?:<tool_use_error>|The user doesn't want|Permission |Claude requested permission)/;

function contentBlocks(content: unknown): Fields[] {
  return Array.isArray(content) ? content.map(asFields) : [{ type: 'text', text: content }];
}

const texts = (blocks: Fields[]): string[] => blocksOf(blocks, 'text').map(({ text }) => asText(text));

function images(blocks: Fields[]): { images?: Image[] } {
  const found = blocksOf(blocks, 'image').map(({ source }) => asFields(source));
  const toImage = ({ media_type, data }: Fields): Image => ({ mediaType: asText(media_type), base64: asText(data) });
  return found.length > 0 ? { images: found.map(toImage) } : {};
}

function toResult(block: Fields): CallResult {
  const blocks = contentBlocks(block.content);
  const text = joinTexts(texts(blocks));
  return {
    callId: asText(block.tool_use_id),
    text,
    isError: block.is_error === true,
    ...images(blocks),
    ...(block.is_error === true && NEVER_RAN.test(text) && { neverRan: true }),
  };
}

function toReply(blocks: Fields[]): Message {
  const thoughts = blocks
    .filter(({ type }) => asText(type).endsWith('thinking'))
    .map(({ thinking }) => asText(thinking));
  const calls = blocksOf(blocks, 'tool_use').map(({ id, name, input }) =>
    toToolCall(asText(id), asText(name), asFields(input)),
  );
  return replyMessage(joinTexts(texts(blocks)).trim(), calls, thoughts);
}

function toUserMessage(row: Fields, blocks: Fields[], source: 'prompt' | 'queued'): Message {
  const results = blocksOf(blocks, 'tool_result').map(toResult);
  const isHuman = row.isMeta !== true && (asFields(row.origin).kind ?? 'human') === 'human';
  const typed = [
    ...(isHuman ? texts(blocks).flatMap((block) => typedInBlock(block, source)) : []),
    ...results.flatMap(({ isError, text }) => (isError ? typedInRefusal(text) : [])),
  ];
  return {
    ...emptyMessage('user'),
    text: joinTexts(typed.map(promptText)),
    results,
    ...(typed.length > 0 && { typed }),
    ...(isHuman && images(blocks)),
  };
}

/** A prompt typed while the agent was working is recorded only as an attachment, and so is the state of a goal. */
function fromAttachment(attachment: Fields): Message | undefined {
  const { type, commandMode, prompt, met, sentinel, condition } = attachment;
  if (type === 'queued_command' && commandMode === 'prompt')
    return toUserMessage(attachment, contentBlocks(prompt), 'queued');
  if (type !== 'goal_status') return undefined;
  if (met === true) return { ...emptyMessage('user'), endsGoal: true };
  return sentinel ? { ...emptyMessage('user'), typed: [{ source: 'goal', text: asText(condition) }] } : undefined;
}

function content(row: Fields): Message | undefined {
  const blocks = contentBlocks(asFields(row.message).content);
  if (row.type === 'assistant') return toReply(blocks);
  if (row.subtype === 'compact_boundary') return { ...emptyMessage('user'), compaction: 'summary' };
  if (row.type !== 'user') return fromAttachment(asFields(row.attachment));
  if (row.isCompactSummary !== true) return toUserMessage(row, blocks, 'prompt');
  return { ...emptyMessage('user'), text: joinTexts(texts(blocks)), isSummary: true };
}

/** What one line of a transcript holds, which may be nothing. A reply is spread over several lines. */
export function toMessage(row: Fields): Message | undefined {
  const message = content(row);
  if (message) message.at = asTime(row.timestamp);
  return message;
}
