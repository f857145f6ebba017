import type { HistoryFormat, PromptFacts } from '../../compression/sweep/request.ts';
import { bindsThinking } from '../../compression/sweep/routes.ts';
import { callKey, type StandingStubs, stubbedInput } from '../../compression/sweep/standing-stubs.ts';
import { asCount, asFields, asList, asText, asTime, type Fields } from '../../sessions/fields.ts';
import type { Message } from '../../sessions/message.ts';
import { toThread } from '../../sessions/thread.ts';
import { addPiEntries, fromPiMessage } from '../kit/pi-entries.ts';
import { emptyTranscript } from '../kit/transcript-parts.ts';
import type { PiApi, PiContext } from './api.ts';
import { STATUS } from './tool-results.ts';
import { TOOL_KINDS } from './transcript.ts';

/** pi's default for the room that it keeps free. */
const RESERVED_TOKENS = 16_384;

/** With OpenAI's Responses API, pi's id of a call is `CALL|ITEM`. Stored stubs name the call alone. */
const withoutItem = (id: unknown): string => asText(id).replace(/\|.*/, '');

/** An error with no command's status may be an extension's refusal, with a reason that the user typed. */
function read(row: Fields): Message[] {
  const message = fromPiMessage(row, TOOL_KINDS);
  if (!message) return [];
  const calls = message.calls.map((call) => ({ ...call, id: withoutItem(call.id) }));
  const results = message.results.map((result) => ({
    ...result,
    callId: withoutItem(result.callId),
    neverRan: row.isError === true && !STATUS.test(result.text),
  }));
  return [{ ...message, calls, results }];
}

function apply(rows: readonly Fields[], { calls, changedAt }: StandingStubs): Fields[] {
  let startedAt = 0;
  const stubFor = (id: unknown) => calls[callKey(startedAt, withoutItem(id))];
  const withInputStub = (block: Fields): Fields => {
    const input = block.type === 'toolCall' && stubFor(block.id)?.input;
    return input ? { ...block, arguments: stubbedInput(block.arguments, input) } : block;
  };
  return rows.map((row) => {
    const text = row.role === 'toolResult' ? stubFor(row.toolCallId)?.result : undefined;
    if (text !== undefined) return { ...row, content: [{ type: 'text', text }] };
    if (row.role !== 'assistant') return row;
    startedAt = asCount(row.timestamp);
    const isOutdated = startedAt < changedAt && bindsThinking(asText(row.model));
    const blocks = asList(row.content).map(asFields);
    return { ...row, content: blocks.filter(({ type }) => !isOutdated || type !== 'thinking').map(withInputStub) };
  });
}

export const HISTORY: HistoryFormat<Fields> = { read: (rows) => rows.flatMap(read), apply };

export function promptFacts(pi: PiApi, { model, sessionManager }: PiContext): PromptFacts {
  const entries = sessionManager.getBranch();
  const { enabled, reserveTokens = RESERVED_TOKENS } = pi.getSettings?.().compaction ?? {};
  return {
    route: { provider: model?.provider ?? '', model: model?.id ?? '' },
    requests: toThread(addPiEntries(emptyTranscript(), entries, TOOL_KINDS)).requests,
    compactsAt: model?.contextWindow && enabled !== false ? model.contextWindow - reserveTokens : undefined,
    pingedAt: asTime(entries.findLast(({ kind }) => kind === 'cache_warm')?.timestamp),
  };
}
