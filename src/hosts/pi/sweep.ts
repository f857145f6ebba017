import { callKey, type StandingStubs, stubbedInput } from '../../compression/sweep/standing-stubs.ts';
import { asCount, asFields, asList, asText, asTime, type Fields } from '../../sessions/fields.ts';
import type { Message } from '../../sessions/message.ts';
import { toThread } from '../../sessions/thread.ts';
import { addPiEntries, fromPiMessage } from '../kit/pi-entries.ts';
import type { HistoryFormat, Request } from '../kit/request-sweep.ts';
import { emptyTranscript } from '../kit/transcript-parts.ts';
import type { PiApi, PiContext } from './api.ts';
import { TOOL_KINDS } from './transcript.ts';

/** pi's default for the room that it keeps free. */
const RESERVED_TOKENS = 16_384;

/** With OpenAI's Responses API, pi's id of a call is `CALL|ITEM`. */
const withoutItem = (id: unknown): string => asText(id).replace(/\|.*/, '');

function read(row: Fields): Message[] {
  const message = fromPiMessage(row, TOOL_KINDS);
  if (!message) return [];
  const calls = message.calls.map((call) => ({ ...call, id: withoutItem(call.id) }));
  const results = message.results.map((result) => ({ ...result, callId: withoutItem(result.callId) }));
  return [{ ...message, calls, results }];
}

/** That API refuses an item's id without the reasoning that came with it. */
function withoutItemId({ textSignature: _itemId, ...block }: Fields): Fields {
  return block.type === 'toolCall' ? { ...block, id: withoutItem(block.id) } : block;
}

function apply(rows: readonly Fields[], { calls, changedAt }: StandingStubs): Fields[] {
  let reply = { startedAt: 0, dropsItemIds: false };
  const stubFor = (id: unknown) => calls[callKey(reply.startedAt, withoutItem(id))];
  const withInputStub = (block: Fields): Fields => {
    const input = block.type === 'toolCall' && stubFor(block.id)?.input;
    return input ? { ...block, arguments: stubbedInput(block.arguments, input) } : block;
  };
  return rows.map((row) => {
    if (row.role === 'toolResult') {
      const text = stubFor(row.toolCallId)?.result;
      const toolCallId = reply.dropsItemIds ? withoutItem(row.toolCallId) : row.toolCallId;
      return { ...row, toolCallId, ...(text !== undefined && { content: [{ type: 'text', text }] }) };
    }
    if (row.role !== 'assistant') return row;
    const startedAt = asCount(row.timestamp);
    const blocks = asList(row.content).map(asFields);
    const kept = startedAt < changedAt ? blocks.filter(({ type }) => type !== 'thinking') : blocks;
    reply = { startedAt, dropsItemIds: kept.length < blocks.length && asText(row.api).includes('responses') };
    return { ...row, content: (reply.dropsItemIds ? kept.map(withoutItemId) : kept).map(withInputStub) };
  });
}

export const HISTORY: HistoryFormat<Fields> = { read: (rows) => rows.flatMap(read), apply };

export function threadFacts(pi: PiApi, { model, sessionManager }: PiContext): Request<Fields>['thread'] {
  const entries = sessionManager.getBranch();
  const reserved = pi.getSettings?.().compaction?.reserveTokens ?? RESERVED_TOKENS;
  return {
    requests: () => toThread(addPiEntries(emptyTranscript(), entries, TOOL_KINDS)).requests,
    compactsAt: model?.contextWindow ? model.contextWindow - reserved : undefined,
    pingedAt: asTime(entries.findLast(({ kind }) => kind === 'cache_warm')?.timestamp),
  };
}
