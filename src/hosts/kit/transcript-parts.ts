import type { TokenCounts } from '../../core/usage.ts';
import { asCount, asFields, asList, asText } from '../../sessions/fields.ts';
import { type CallResult, emptyMessage, joinTexts, type Message } from '../../sessions/message.ts';
import type { Transcript } from '../../sessions/reader.ts';

export function emptyTranscript(): Transcript {
  return { messages: [], isSubagent: false, sideRequests: [], listings: [], skippedLines: 0 };
}

/** The texts of some content, which is one text or a list of blocks. */
export function textBlocks(content: unknown): string[] {
  return typeof content === 'string' ? [content] : asList(content).map((block) => asText(asFields(block).text));
}

export function promptMessage(texts: readonly string[], at: number | undefined): Message {
  const text = joinTexts(texts).trim();
  return { ...emptyMessage('user', at), text, ...(text !== '' && { typed: [{ source: 'prompt', text }] }) };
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
