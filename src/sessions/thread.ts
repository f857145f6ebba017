import { COMPACTED_SHARE, contextTokens, type RequestUsage } from '../core/usage.ts';
import type { Message } from './message.ts';
import type { Transcript } from './reader.ts';

/** What the model holds now. */
export interface PresentContext {
  /** Since the latest compaction, with the rows that it kept and the stubs that a sweep left. */
  messages: Message[];
  /** The mark of that compaction. */
  compaction?: Message;
  /** The model of the latest reply. */
  model?: string;
}

export function hasContent({ text, calls, results, typed, images, endsGoal }: Message): boolean {
  return text !== '' || calls.length + results.length > 0 || Boolean(typed || images || endsGoal);
}

/** What was said and done across all compactions, each thing once, without the turns that the user rewound. */
export function liveConversation({ messages }: Transcript): Message[] {
  return messages.filter((message) => !message.isRewound && !message.isCopy && hasContent(message));
}

export function presentContext({ messages }: Transcript): PresentContext {
  const live = messages.filter(({ isRewound }) => !isRewound);
  const start = live.findLastIndex(({ compaction }) => compaction);
  return {
    messages: live.slice(start + 1).filter((message) => hasContent(message) || message.thinking),
    compaction: live[start],
    model: messages.findLast(({ usage }) => usage)?.usage?.model,
  };
}

/** One request to the model. */
export interface ModelRequest {
  usage: RequestUsage;
  /** When it was sent. Where the transcript does not show that, when its reply was logged. */
  startedAt: number;
  /** The prompts and tool results that this request was the first to carry. */
  sent: Message[];
  reply: Message;
  /** The first request, or the first after a compaction: it carries no earlier result. */
  opensContext: boolean;
  /** The compaction that the transcript records just before it. */
  after?: Message['compaction'];
}

/** The requests of one agent, in order, each with what it added to the context. */
export interface Thread {
  requests: ModelRequest[];
  /** What came after the last request, and so was never paid for. */
  unsent: Message[];
  /** Other agents' requests that were logged in this file. */
  sideRequests: RequestUsage[];
}

/** Every request that was paid for, the rewound ones too. */
export function toThread({ messages, sideRequests }: Transcript): Thread {
  const requests: ModelRequest[] = [];
  const unsent: Message[] = [];
  let after: Message['compaction'];
  for (const message of messages) {
    const { usage } = message;
    after = message.compaction ?? after;
    if (message.role === 'user' && !message.isCopy && hasContent(message)) unsent.push(message);
    if (!usage) continue;
    const previous = requests.at(-1)?.usage;
    const hasShrunk = !previous || contextTokens(usage) < COMPACTED_SHARE * contextTokens(previous);
    const opensContext = after !== undefined || hasShrunk;
    const startedAt = message.startedAt ?? usage.at;
    requests.push({ usage, startedAt, sent: unsent.splice(0), reply: message, opensContext, after });
    after = undefined;
  }
  return { requests, unsent, sideRequests };
}

export function usageOf(thread: { requests: { usage: RequestUsage }[]; sideRequests: RequestUsage[] }): RequestUsage[] {
  return [...thread.requests.map(({ usage }) => usage), ...thread.sideRequests];
}
