import { contextTokens, type RequestUsage, totalTokens } from '../../../core/usage.ts';
import { asFields, asName, asTime, type Fields, jsonRows } from '../../../sessions/fields.ts';
import { emptyMessage, joinTexts, type Message } from '../../../sessions/message.ts';
import type { Listing, Transcript } from '../../../sessions/reader.ts';
import { isSameReply } from '../../../sessions/request-set.ts';
import { hasContent } from '../../../sessions/thread.ts';
import { NO_MODEL, requestsInRow } from '../usage-row.ts';
import { addNode, markRewound, type Tree } from './branches.ts';
import { listingsIn } from './listings.ts';
import { isSubagentFile } from './place.ts';
import { toMessage } from './row.ts';
import { typedInAnswers } from './typed-text.ts';

interface Reading {
  /** The replies of the present context, by message id. */
  replies: Map<unknown, Message>;
  identities: Set<string>;
  /** The ids of the calls that asked the user something. */
  questions: Set<string>;
  compaction?: Message;
  /** No request has followed that compaction, so the client is still writing the rows that it kept. */
  isRebuilding: boolean;
  hasSummary: boolean;
  latestAt: number;
}

/** What a row has in common with its copy. Release 0.2.0's sweeps wrote rows again under new ids, and gave stubs a new time too. */
function identify({ role, text, at, calls, results, typed, endsGoal, thinking }: Message): string | undefined {
  const callId = calls[0]?.id ?? results[0]?.callId;
  if (callId) return `${role} call ${callId}`;
  const words = text || typed?.[0]?.text || endsGoal || (thinking && 'thinking');
  return at === undefined || !words ? undefined : `${role} ${at} ${words}`;
}

function noteRestoredFile({ compaction }: Reading, row: Fields): void {
  const { type, filename } = asFields(row.attachment);
  if (compaction && type === 'file' && typeof filename === 'string')
    compaction.restoredFiles = [...(compaction.restoredFiles ?? []), filename];
}

function extendReply(reply: Message, { text, calls, thinking, usage }: Message): void {
  reply.text = joinTexts([reply.text, text]);
  reply.calls.push(...calls);
  if (thinking) reply.thinking = { text: joinTexts([reply.thinking?.text ?? '', thinking.text]) };
  // The row with the most tokens has the final usage, and the first row has the time.
  if (usage && (!reply.usage || totalTokens(usage) > totalTokens(reply.usage)))
    reply.usage = { ...usage, at: reply.usage?.at ?? usage.at };
}

/** Gives the reply if this row is its first. */
function addReplyRow(
  reading: Reading,
  row: Fields,
  part: Message,
  { usage, isKnown }: { usage?: RequestUsage; isKnown: boolean },
): Message | undefined {
  const { id, model } = asFields(row.message);
  // The client's own notices name no model, and nor do the replies that 0.2.0's sweeps rebuilt.
  if (model === NO_MODEL && part.calls.length === 0) {
    if (!reading.isRebuilding || row.isApiErrorMessage) return undefined;
    part.isCopy = true;
  }
  // Replies that the client kept through a compaction are written again with no usage.
  if (usage && contextTokens(usage) > 0 && !part.isCopy) {
    part.usage = usage;
    part.startedAt = Math.min(reading.latestAt || usage.at, usage.at);
    reading.isRebuilding = false;
  }
  const held = reading.replies.get(id);
  const reply = held && (!held.usage || !part.usage || isSameReply(held.usage, part.usage)) ? held : part;
  if (reply !== part)
    extendReply(reply, isKnown && !part.isCopy ? { ...emptyMessage('assistant'), usage: part.usage } : part);
  else if (id) reading.replies.set(id, part);
  return reply === part ? part : undefined;
}

/** The client marked an earlier release's sweep as any compaction. A sweep wrote rows again, and no summary. */
function followCompaction(reading: Reading, message: Message, isRebuilt: boolean): void {
  if (message.compaction) {
    Object.assign(reading, { compaction: message, isRebuilding: true, hasSummary: false });
    reading.replies.clear();
  } else if (reading.compaction && reading.isRebuilding && (message.isSummary || message.isCopy || isRebuilt)) {
    reading.hasSummary ||= message.isSummary === true;
    reading.compaction.compaction = reading.hasSummary ? 'summary' : 'sweep';
  }
}

/** Only the result of a question is read for answers: any other tool's output could imitate them. */
function addAnswers({ questions }: Reading, message: Message, row: Fields): void {
  for (const { id, kind } of message.calls) if (kind === 'question') questions.add(id);
  for (const { callId, text, isError } of message.results) {
    const answers = questions.has(callId) && !isError ? typedInAnswers(text, asFields(row.toolUseResult)) : [];
    if (answers.length > 0) message.typed = [...(message.typed ?? []), ...answers];
  }
}

/** Gives the message that this line starts, if it starts one. */
function addRow(
  reading: Reading,
  row: Fields,
  usage: RequestUsage | undefined,
  isRepeat: boolean,
): Message | undefined {
  noteRestoredFile(reading, row);
  const message = toMessage(row);
  if (!message) return undefined;
  addAnswers(reading, message, row);
  const identity = identify(message);
  // A gateway may give every call one id, so outside a compaction only a result with the same time is a copy.
  const timed = `${identity} ${message.at}`;
  const isKnown =
    identity !== undefined &&
    reading.identities.has(reading.isRebuilding || message.role === 'assistant' ? identity : timed);
  if (isRepeat || (isKnown && (reading.isRebuilding || message.role === 'user'))) message.isCopy = true;
  if (identity) reading.identities.add(identity).add(timed);
  const started = message.role === 'assistant' ? addReplyRow(reading, row, message, { usage, isKnown }) : message;
  if (started) followCompaction(reading, started, asFields(row.message).model === NO_MODEL);
  return message.role === 'assistant' || message.compaction || hasContent(message) ? started : undefined;
}

export function readTranscript(path: string, fromByte: number = 0): Transcript {
  const isSubagent = isSubagentFile(path);
  const transcript: Transcript = { messages: [], isSubagent, sideRequests: [], listings: [], skippedLines: 0 };
  const reading: Reading = {
    ...{ replies: new Map(), identities: new Set(), questions: new Set() },
    ...{ isRebuilding: false, hasSummary: false, latestAt: 0 },
  };
  const tree: Tree = { nodes: [], byUuid: new Map(), hasLinks: false };
  const listings = new Map<string, Listing>();
  for (const row of jsonRows(path, transcript, fromByte)) {
    const [usage, ...advisors] = requestsInRow(row);
    const isRepeat = tree.byUuid.has(row.uuid);
    if (isRepeat && !reading.isRebuilding) continue;
    transcript.cwd ??= asName(row.cwd);
    transcript.sideRequests.push(...advisors);
    transcript.hostVersion ??= asName(row.version);
    if (!isSubagent && usage?.sidechain) transcript.sideRequests.push(usage);
    if (!isSubagent && row.isSidechain === true) continue;
    for (const listing of listingsIn(asFields(row.attachment)))
      listings.set(`${listing.kind} ${listing.name}`, listing);
    const message = addRow(reading, row, usage, isRepeat);
    if (message) transcript.messages.push(message);
    if (row.uuid || message)
      Object.assign(addNode(tree, row, reading.latestAt), message && { message, identity: identify(message) });
    if (row.message || row.attachment) reading.latestAt = Math.max(reading.latestAt, asTime(row.timestamp) ?? 0);
  }
  markRewound(tree);
  return { ...transcript, listings: [...listings.values()] };
}
