import type { Image } from '../../core/image.ts';
import { promptTokens, type RequestUsage } from '../../core/usage.ts';
import { asCount, asFields, asName, asText, asTime, type Fields } from '../../sessions/fields.ts';
import { emptyMessage, joinTexts, type Message } from '../../sessions/message.ts';
import type { Transcript } from '../../sessions/reader.ts';
import {
  blocksOf,
  classifyCall,
  compactionMessages,
  promptMessage,
  replyMessage,
  resultsMessage,
  separateCounts,
  type ToolKinds,
  textBlocks,
} from './transcript-parts.ts';

// pi and OpenClaw, which is built on it, keep a session as the same tree of entries.

function images(content: unknown): { images?: Image[] } {
  const found = blocksOf(content, 'image').map(({ mimeType, data }) => ({
    mediaType: asText(mimeType),
    base64: asText(data),
  }));
  return found.length > 0 ? { images: found } : {};
}

/** One message, from a transcript or from the running host. Its usage is left to the entry that holds it. */
export function fromPiMessage(message: Fields, kinds: ToolKinds): Message | undefined {
  const { role, content, toolCallId, isError, details } = message;
  const at = asTime(message.timestamp);
  const text = joinTexts(textBlocks(content));
  if (role === 'user') return { ...promptMessage([text], at), ...images(content) };
  if (role === 'toolResult') {
    const hasFailed = isError === true || Boolean(asFields(details).exitCode);
    return resultsMessage([{ callId: asText(toolCallId), text, isError: hasFailed, ...images(content) }], at);
  }
  if (role !== 'assistant') return undefined;
  const thoughts = blocksOf(content, 'thinking').map((block) => asText(block.thinking));
  const calls = blocksOf(content, 'toolCall').map((call) =>
    classifyCall(kinds, asText(call.id), asText(call.name), asFields(call.arguments)),
  );
  return { ...replyMessage(text, calls, thoughts, at), startedAt: at };
}

/** A fork copies entries with their ids and times, which together name a request. */
function toUsage(entry: Fields, session: string | undefined, latestModel: string): RequestUsage | undefined {
  const { usage, model, timestamp } = asFields(entry.message ?? entry);
  const { input, output, cacheRead, cacheWrite, cacheWrite1h, cost } = asFields(usage);
  const forAnHour = Math.min(asCount(cacheWrite1h), asCount(cacheWrite));
  const counts = {
    ...separateCounts({ input, output, cacheRead, cacheWrite: asCount(cacheWrite) - forAnHour }),
    cacheWrite1h: forAnHour,
  };
  const at = asTime(entry.timestamp ?? timestamp);
  if (at === undefined || promptTokens(counts) + counts.output === 0) return undefined;
  const id = `${asText(entry.id)} ${new Date(at).toISOString()}`;
  const costUsd = asCount(asFields(cost).total) || undefined;
  return { ...counts, id, at, model: asName(model) ?? latestModel, fast: false, sidechain: false, session, costUsd };
}

function toMessages(entry: Fields, previous: Fields | undefined, kinds: ToolKinds): Message[] {
  const at = asTime(entry.timestamp);
  if (entry.type === 'compaction') return compactionMessages(asText(entry.summary), at);
  if (entry.type === 'context_edit')
    return previous?.type === entry.type ? [] : [{ ...emptyMessage('user', at), compaction: 'sweep' }];
  const message = entry.type === 'message' ? fromPiMessage(asFields(entry.message), kinds) : undefined;
  return message ? [message] : [];
}

/** The ids on the way from the last entry back to the first. */
function liveIds(entries: readonly Fields[]): Set<unknown> {
  const parents = new Map(entries.map(({ id, parentId }) => [id, parentId]));
  const live = new Set<unknown>();
  for (let id = entries.at(-1)?.id; id && !live.has(id); id = parents.get(id)) live.add(id);
  return live;
}

/** Fills a transcript from its entries. */
export function addPiEntries(transcript: Transcript, entries: readonly Fields[], kinds: ToolKinds): Transcript {
  const header = entries.find(({ type }) => type === 'session');
  const live = liveIds(entries);
  const isTree = entries.some(({ parentId }) => parentId);
  let model = 'unknown';
  for (const [place, entry] of entries.entries()) {
    const usage = toUsage(entry, asName(header?.id), model);
    model = usage?.model ?? asName(entry.modelId) ?? model;
    const messages = toMessages(entry, entries[place - 1], kinds);
    const reply = messages.find(({ role }) => role === 'assistant');
    if (reply) reply.usage = usage;
    else if (usage) transcript.sideRequests.push({ ...usage, sidechain: true, agent: asName(entry.type) });
    for (const message of messages)
      transcript.messages.push(isTree && !live.has(entry.id) ? { ...message, isRewound: true } : message);
  }
  return { ...transcript, cwd: asName(header?.cwd) };
}
