import { clipped } from '../../core/lines.ts';
import { estimateTokens } from '../../core/token-estimate.ts';
import type { Message } from '../../sessions/message.ts';
import type { Mask } from './extract.ts';

const MAX_TITLE_CHARS = 80;

export interface Session {
  id: string;
  messages: readonly Message[];
}

/** A session that has been found but not yet read. */
export interface SessionSource {
  id: string;
  source: 'recorded' | 'transcript';
  /** When it was last written to. */
  at: number;
  read: () => Message[];
}

/** The estimated size of a conversation, tool traffic included. */
export function tokensIn(messages: readonly Message[]): number {
  let tokens = 0;
  for (const { text, calls, results } of messages) {
    tokens += estimateTokens(text);
    for (const call of calls) tokens += estimateTokens(JSON.stringify(call.input));
    for (const result of results) tokens += estimateTokens(result.text);
  }
  return tokens;
}

/** The start of the first request. */
export function titleOf(messages: readonly Message[], mask: Mask): string {
  const request = messages.find(({ role, text, isSummary }) => role === 'user' && text !== '' && !isSummary);
  return clipped(mask(request?.text ?? ''), MAX_TITLE_CHARS);
}
